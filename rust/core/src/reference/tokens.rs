//! The words, numbers, addresses and marks of an entry.

use crate::text::is_mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Lower,
    Capitalised,
    /// All in capitals.
    Upper,
    /// Of a script without capitals.
    Caseless,
    Number,
    /// A URL or a DOI.
    Address,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub first: char,
    /// In characters.
    pub length: usize,
    pub end: usize,
    pub has_digit: bool,
    pub is_after_space: bool,
}

impl Token {
    pub fn is_word(&self) -> bool {
        !matches!(self.kind, Kind::Number | Kind::Address | Kind::Mark)
    }

    pub fn is_number(&self) -> bool {
        self.kind == Kind::Number
    }

    pub fn is(&self, marks: &str) -> bool {
        self.kind == Kind::Mark && marks.contains(self.first)
    }
}

pub fn tokens(text: &str) -> Vec<Token> {
    let chars: Vec<char> = text.chars().collect();
    let (mut found, mut start) = (Vec::with_capacity(chars.len() / 3), 0);
    while let Some(blanks) = chars[start..].iter().position(|c| !c.is_whitespace()) {
        let rest = &chars[start + blanks..];
        let run = |is_part: fn(&char) -> bool| rest.iter().take_while(|c| is_part(c)).count();
        let (kind, length) = match rest[0] {
            _ if starts_address(rest) => (Kind::Address, run(|c| !c.is_whitespace())),
            first if first.is_numeric() => (Kind::Number, run(|c| c.is_numeric())),
            first if first.is_alphabetic() => {
                let length = word_length(rest);
                (case_of(&rest[..length]), length)
            }
            _ => (Kind::Mark, 1),
        };
        start += blanks + length;
        let has_digit = rest[..length].iter().any(|c| c.is_numeric());
        let is_after_space = blanks > 0;
        found.push(Token { kind, first: rest[0], length, end: start, has_digit, is_after_space });
    }
    found
}

fn starts_address(rest: &[char]) -> bool {
    let starts = |prefix: &str| {
        prefix.len() <= rest.len()
            && prefix.chars().zip(rest).all(|(x, y)| x.eq_ignore_ascii_case(y))
    };
    let registrant = || rest[3..].iter().take_while(|c| c.is_ascii_digit()).count();
    match rest[0] {
        '1' => starts("10.") && registrant() >= 4 && rest.get(3 + registrant()) == Some(&'/'),
        'h' | 'H' | 'f' | 'w' | 'W' | 'd' | 'D' => {
            ["http://", "https://", "ftp://", "www.", "doi:10."].into_iter().any(starts)
        }
        _ => false,
    }
}

/// With its apostrophes and hyphens, also where a line's end has broken it.
fn word_length(rest: &[char]) -> usize {
    let is_letter = |c: &char| c.is_alphanumeric() || (!c.is_ascii() && is_mark(*c));
    let mut length = 1;
    loop {
        length += match rest[length..] {
            [c, ..] if is_letter(&c) => 1,
            ['\'' | '’' | '-' | '‐' | '‑', c, ..] if is_letter(&c) => 2,
            // Hebrew puts a quotation mark inside a year.
            ['"' | '״', c, ..] if rest[0] == 'ת' && is_letter(&c) => 2,
            ['-' | '‐' | '‑', '\n' | ' ', c, ..] if c.is_lowercase() => 3,
            ['-' | '‐' | '‑', '\r', '\n', c, ..] if c.is_lowercase() => 4,
            _ => return length,
        };
    }
}

fn case_of(word: &[char]) -> Kind {
    match word[0] {
        first if first.is_lowercase() => Kind::Lower,
        first if !first.is_uppercase() => Kind::Caseless,
        _ if word.iter().any(|c| c.is_lowercase()) => Kind::Capitalised,
        _ => Kind::Upper,
    }
}
