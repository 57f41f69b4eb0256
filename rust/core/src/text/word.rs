use std::ops::Range;

use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_properties::props::Script;

use super::chars::{Role, role, script};
use super::lookalikes::shared_shape;
use super::{Analysis, fold, hash, variants};

pub const STEM_LETTERS: usize = 5;
/// A Han character says about as much as three letters.
const HAN_LENGTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    /// Equal for words that fold to the same spelling.
    pub hash: u64,
    /// Equal for words that begin with the same five characters.
    pub stem: u32,
    /// Byte offsets into the original text.
    pub start: u32,
    pub end: u32,
    /// Letters and marks, counted after decomposition.
    pub length: u8,
    /// The length without marks.
    pub letters: u8,
    pub korean: bool,
    /// A blank line, a sentence end, or a line end with no lower-case letter after it precedes it.
    pub after_break: bool,
}

impl Word {
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The general way to make a word. The tokenizer has a shortcut for ASCII with the same result.
    pub(super) fn at(
        text: &str,
        bytes: Range<usize>,
        after_break: bool,
        analysis: Analysis,
    ) -> Word {
        let mut folded = fold(&text[bytes.clone()]);
        if analysis == Analysis::Current && !folded.is_ascii() {
            folded = folded.chars().filter_map(variants::plain).collect();
        }
        let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize(&folded);
        let (mut letters, mut marks, mut korean) = (0, 0, false);
        for c in decomposed.chars() {
            match script(c) {
                Script::Han => letters += HAN_LENGTH,
                _ if role(c) == Role::Mark => marks += 1,
                other => {
                    korean |= other == Script::Hangul;
                    letters += 1;
                }
            }
        }
        let spelling = if korean { &*decomposed } else { &folded };
        let key: String = spelling.chars().map(shared_shape).collect();
        let stem_end = key.char_indices().nth(STEM_LETTERS).map_or(key.len(), |(at, _)| at);
        Word {
            hash: hash::of_bytes(key.as_bytes()),
            stem: hash::of_bytes(&key.as_bytes()[..stem_end]) as u32,
            start: bytes.start as u32,
            end: bytes.end as u32,
            length: (letters + marks).min(255) as u8,
            letters: letters.min(255) as u8,
            korean,
            after_break,
        }
    }
}
