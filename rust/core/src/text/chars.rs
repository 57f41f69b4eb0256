//! What part a character plays in a word.

use icu_properties::props::{
    Alphabetic, DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup, Script,
    SentenceTerminal,
};
use icu_properties::{CodePointMapData, CodePointSetData};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// A letter or digit of a script that puts spaces between words.
    Letter,
    /// A letter of a script that does not.
    Unspaced,
    Mark,
    /// Zero-width characters and soft hyphens. They neither end a word nor belong to it.
    Invisible,
    Separator,
}

pub fn role(c: char) -> Role {
    match c {
        _ if c.is_ascii_alphanumeric() => return Role::Letter,
        _ if c.is_ascii() => return Role::Separator,
        // Hangul fillers count as letters in Unicode, and look like spaces.
        '\u{115F}' | '\u{1160}' | '\u{3164}' | '\u{FFA0}' => return Role::Separator,
        // The Arabic tatweel only stretches a word.
        '\u{0640}' => return Role::Invisible,
        // The long-vowel signs, and the Kangxi radicals that PDFs give for Han characters.
        'ー' | 'ｰ' | '\u{2F00}'..='\u{2FD5}' => return Role::Unspaced,
        'ﾞ' | 'ﾟ' => return Role::Mark,
        _ => {}
    }
    let category = category(c);
    if CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c) {
        Role::Invisible
    } else if GeneralCategoryGroup::Mark.contains(category) {
        Role::Mark
    } else if GeneralCategoryGroup::Letter.contains(category) {
        if is_unspaced(script(c)) { Role::Unspaced } else { Role::Letter }
    } else if GeneralCategoryGroup::Number.contains(category)
        || CodePointSetData::new::<Alphabetic>().contains(c)
    {
        Role::Letter
    } else {
        Role::Separator
    }
}

fn is_unspaced(script: Script) -> bool {
    use Script as S;
    matches!(script, S::Han | S::Hiragana | S::Katakana | S::Thai | S::Lao | S::Khmer | S::Myanmar)
}

pub fn script(c: char) -> Script {
    CodePointMapData::<Script>::new().get(c)
}

pub fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

pub fn is_mark(c: char) -> bool {
    role(c) == Role::Mark
}

pub fn is_punctuation(c: char) -> bool {
    GeneralCategoryGroup::Punctuation.contains(category(c))
}

pub fn ends_sentence(c: char) -> bool {
    CodePointSetData::new::<SentenceTerminal>().contains(c)
}

pub fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\x0B' | '\x0C' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The length in bytes of exactly one line end at the start of `text`, with the blanks around it.
pub fn line_wrap(text: &str) -> Option<usize> {
    const BLANKS: [char; 2] = [' ', '\t'];
    let rest = text.trim_start_matches(BLANKS);
    let rest = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(is_line_end))?;
    Some(text.len() - rest.trim_start_matches(BLANKS).len())
}
