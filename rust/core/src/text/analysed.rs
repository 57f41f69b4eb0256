use std::ops::Range;
use std::sync::OnceLock;

use super::{CharOffsets, Word, with_punctuation, words};

/// A text together with its words.
pub struct Analysed {
    pub text: String,
    pub words: Vec<Word>,
    offsets: OnceLock<CharOffsets>,
}

impl Analysed {
    pub fn new(text: String) -> Self {
        Self { words: words(&text), text, offsets: OnceLock::new() }
    }

    /// With only the words in some ranges of bytes, which are in order and cut no word.
    pub fn in_parts(text: String, parts: &[Range<usize>]) -> Self {
        let of_part = |part: &Range<usize>| {
            let shift = part.start as u32;
            let shifted =
                move |word: Word| Word { start: word.start + shift, end: word.end + shift, ..word };
            words(&text[part.clone()]).into_iter().map(shifted)
        };
        Self { words: parts.iter().flat_map(of_part).collect(), text, offsets: OnceLock::new() }
    }

    pub fn chars(&self, bytes: Range<usize>) -> Range<usize> {
        self.offsets.get_or_init(|| CharOffsets::new(&self.text)).of_bytes(&self.text, bytes)
    }

    /// The bytes from the first of some words to the last.
    pub fn bytes(&self, words: Range<usize>) -> Range<usize> {
        self.words[words.start].start as usize..self.words[words.end - 1].end as usize
    }

    pub fn punctuated_bytes(&self, words: Range<usize>) -> Range<usize> {
        with_punctuation(&self.text, self.bytes(words))
    }

    /// The words that start within a span of characters.
    pub fn words_in(&self, chars: Range<usize>) -> Range<usize> {
        let before = |offset| self.words.partition_point(|w| self.chars(w.bytes()).start < offset);
        before(chars.start)..before(chars.end)
    }
}
