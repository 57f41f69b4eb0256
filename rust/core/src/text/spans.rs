//! From words to the spans that a report shows.

use std::ops::Range;

use icu_properties::props::GeneralCategory as Category;

use super::chars::{category, is_punctuation};

/// A longer run is a rule or a row of dots, not a word's punctuation.
const MOST_PUNCTUATION: usize = 6;

/// Widens the bytes of some words by the punctuation attached to the first and the last.
pub fn with_punctuation(text: &str, bytes: Range<usize>) -> Range<usize> {
    let opens = |c| matches!(category(c), Category::OpenPunctuation | Category::InitialPunctuation);
    let closes = |c: char| match category(c) {
        Category::ClosePunctuation | Category::FinalPunctuation => true,
        other => other == Category::OtherPunctuation && !c.is_ascii(),
    };
    let before = attached(text[..bytes.start].chars().rev(), opens);
    let after = attached(text[bytes.end..].chars(), closes);
    bytes.start - before..bytes.end + after
}

/// The bytes of punctuation that lead `outward`. Where another word follows with no space, the
/// punctuation is shared between the two, and only what `faces_us` is taken.
fn attached(outward: impl Iterator<Item = char> + Clone, faces_us: impl Fn(char) -> bool) -> usize {
    let run = outward.clone().take(MOST_PUNCTUATION).take_while(|&c| is_punctuation(c));
    let alone = outward.clone().nth(run.clone().count()).is_none_or(char::is_whitespace);
    run.take_while(|&c| alone || faces_us(c)).map(char::len_utf8).sum()
}

/// Converts between byte offsets and the character offsets that Python uses.
pub struct CharOffsets {
    /// The characters before each stride of bytes. Empty for ASCII, where the two are equal.
    before_stride: Vec<u32>,
}

const STRIDE: usize = 128;

fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

impl CharOffsets {
    pub fn new(text: &str) -> Self {
        let mut before_stride = Vec::new();
        if !text.is_ascii() {
            let mut total = 0;
            before_stride.push(0);
            before_stride.extend(text.as_bytes().chunks(STRIDE).map(|stride| {
                total += count_chars(stride) as u32;
                total
            }));
        }
        Self { before_stride }
    }

    pub fn of_byte(&self, text: &str, byte: usize) -> usize {
        match self.before_stride.get(byte / STRIDE) {
            None => byte,
            Some(&before) => {
                before as usize + count_chars(&text.as_bytes()[byte - byte % STRIDE..byte])
            }
        }
    }

    pub fn of_bytes(&self, text: &str, bytes: Range<usize>) -> Range<usize> {
        self.of_byte(text, bytes.start)..self.of_byte(text, bytes.end)
    }
}
