//! The stretches between an entry's marks.

use super::tokens::{Kind, Token};

pub const STOPS: &str = ".?!。．";
pub const QUOTATION_MARKS: &str = "\"“”„«»‘’'《》「」『』";
const OTHER_MARKS: &str = ",，、،;；:：()（）[]";
/// A word in lower case that is no longer than this joins names, or is an abbreviation.
const PARTICLE: usize = 3;
const LONGEST_ABBREVIATION: usize = 7;
/// Beside a number, details may have so many words in lower case, as in "12 March, pages 3-4".
const SMALL_BESIDE_NUMBER: usize = 2;
/// In words: with capitals to tell it by, and without.
const LONGEST_NAME: usize = 14;
pub const LONGEST_PLAIN_NAME: usize = 5;

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub content: &'a [Token],
    /// Those that close it.
    pub marks: &'a [Token],
    /// The place of the next field's first token.
    pub end: usize,
    pub words: usize,
    /// The words that are no part of a name.
    pub small: usize,
}

pub fn fields(tokens: &[Token]) -> Vec<Field<'_>> {
    let closes = |at: usize| {
        let (token, next) = (&tokens[at], tokens.get(at + 1));
        let stands_alone = token.is_after_space && next.is_none_or(|next| next.is_after_space);
        let is_doubled = next.is_some_and(|next| next.is("/")) || tokens[at.max(1) - 1].is("/");
        [STOPS, QUOTATION_MARKS, OTHER_MARKS].iter().any(|marks| token.is(marks))
            || (token.is("–—/") && stands_alone)
            || (token.is("/") && is_doubled)
    };
    let (mut found, mut start) = (Vec::new(), 0);
    while start < tokens.len() {
        let marks = (start..tokens.len()).find(|&at| closes(at)).unwrap_or(tokens.len());
        let end = (marks..tokens.len()).find(|&at| !closes(at)).unwrap_or(tokens.len());
        if start < marks {
            found.push(Field::new(&tokens[start..marks], &tokens[marks..end], end));
        }
        start = end;
    }
    found
}

/// In a script without spaces, a word is about two characters, or five letters.
fn words_in(token: &Token) -> usize {
    match token.first {
        _ if !token.is_word() => 0,
        '가'..='힣' => 1,
        '\u{3000}'.. => (token.length / 2).max(1),
        'ก'..='ໝ' => (token.length / 5).max(1),
        _ => 1,
    }
}

impl<'a> Field<'a> {
    fn new(content: &'a [Token], marks: &'a [Token], end: usize) -> Self {
        let count = |is_counted: fn(&Token) -> bool| -> usize {
            content.iter().filter(|token| is_counted(token)).map(words_in).sum()
        };
        let (words, lower) = (count(|_| true), count(|token| token.kind == Kind::Lower));
        let small = match lower > (words - lower).max(2) {
            true => lower,
            false => count(|token| token.kind == Kind::Lower && token.length > PARTICLE),
        };
        // Text in capitals is like a script that has none.
        let plain =
            count(|t| t.kind == Kind::Caseless || (t.kind == Kind::Upper && t.length > PARTICLE));
        let small = small + if plain > LONGEST_PLAIN_NAME { plain } else { 0 };
        Self { content, marks, end, words, small }
    }

    pub fn is_name(&self) -> bool {
        self.small == 0 && self.words <= LONGEST_NAME
    }

    pub fn is_detail(&self) -> bool {
        let is_abbreviation = matches!(self.content, [word] if word.length <= LONGEST_ABBREVIATION)
            && self.marks.first().is_none_or(|mark| mark.is(".:"));
        let has_number = self.content.iter().any(|own| own.has_digit || own.kind == Kind::Address);
        self.is_name() || is_abbreviation || (has_number && self.small <= SMALL_BESIDE_NUMBER)
    }

    pub fn is_caseless(&self) -> bool {
        self.content.iter().any(|token| token.kind == Kind::Caseless)
    }

    pub fn is_number(&self) -> bool {
        matches!(self.content, [token] if token.is_number())
    }

    pub fn has_initials(&self) -> bool {
        let is_short = |own: &Token| own.length <= PARTICLE && !own.has_digit;
        self.content
            .iter()
            .any(|own| matches!(own.kind, Kind::Upper | Kind::Caseless) && is_short(own))
    }

    pub fn is_closed_by(&self, marks: &str) -> bool {
        self.marks.iter().any(|mark| mark.is(marks))
    }

    pub fn is_closed_by_slashes(&self) -> bool {
        self.marks.windows(2).any(|two| two.iter().all(|mark| mark.is("/")))
    }

    pub fn ends_sentence(&self) -> bool {
        self.is_closed_by(STOPS) || self.is_closed_by_slashes()
    }

    pub fn ends_part(&self) -> bool {
        self.ends_sentence() || self.is_closed_by(QUOTATION_MARKS)
    }
}
