//! What only a publication has: a date, a volume or pages, a place with a publisher.

use super::tokens::{Kind, Token};

/// A table has years too, among more numbers than this, or than one for so many characters.
const MOST_NUMBERS: usize = 10;
const CHARACTERS_A_NUMBER: usize = 12;

fn anywhere(tokens: &[Token], starts: impl Fn(&[Token]) -> bool) -> bool {
    (0..tokens.len()).any(|at| starts(&tokens[at..]))
}

/// By a year of any calendar, by an address, or by a few words in brackets, such as "(in press)."
pub fn is_dated(tokens: &[Token]) -> bool {
    let is_date = |rest: &[Token]| match rest {
        [year, ..] if year.kind == Kind::Address || (year.is_number() && year.length == 4) => true,
        // The years of an emperor or of a republic are short, and can run on from its name.
        [year, unit, ..] if year.is_number() && matches!(unit.first, '年' | '년') => true,
        [era, ..] if era.kind == Kind::Caseless && era.has_digit => true,
        [year, next, ..] if year.first == 'ת' && year.length <= 6 && next.is(").,") => true,
        [open, inside @ ..] if open.is("(") => {
            let words =
                inside.iter().take(5).take_while(|own| own.is_word() || own.is(".")).count();
            matches!(&inside[words..], [close, stop, ..] if words > 0 && close.is(")") && stop.is("."))
        }
        _ => false,
    };
    let numbers = tokens.iter().filter(|token| token.is_number()).count();
    let room = tokens.last().map_or(0, |last| last.end / CHARACTERS_A_NUMBER);
    numbers <= MOST_NUMBERS.max(room) && anywhere(tokens, is_date)
}

/// A volume, pages or an address.
pub fn has_locator(tokens: &[Token]) -> bool {
    anywhere(tokens, |rest| match rest {
        [address, ..] if address.kind == Kind::Address => true,
        // 11-30, 12:e100, 4(2), 2005;12
        [x, mark, y, ..] if x.is_number() && mark.is("-–‑−—:(;") && y.has_digit => true,
        // (2014) 31, [1994] 2
        [close, y, ..] if close.is(")]") && y.is_number() => true,
        [close, comma, y, ..] if close.is(")]") && comma.is(",") && y.is_number() => true,
        // vol. 4
        [x, dot, y, ..] if x.is_word() && x.length <= 3 && dot.is(".") => {
            y.is_number() && y.length <= 3
        }
        // 284 p.
        [x, y, dot, ..] => x.is_number() && y.is_word() && y.length == 1 && dot.is("."),
        _ => false,
    })
}

pub fn has_publisher(tokens: &[Token]) -> bool {
    let is_name = |token: &Token| token.is_word() && token.kind != Kind::Lower;
    anywhere(tokens, |rest| match rest {
        [place, colon, name, ..] if colon.is(":：") => place.is_word() && is_name(name),
        [place, dot, colon, name, ..] => {
            place.is_word() && dot.is(".") && colon.is(":：") && is_name(name)
        }
        _ => false,
    })
}

pub fn is_published(tokens: &[Token]) -> bool {
    has_locator(tokens) || has_publisher(tokens)
}
