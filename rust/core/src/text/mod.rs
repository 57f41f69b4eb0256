//! Text as words that remember where they came from.
//!
//! The rules here decide an archive's fingerprints. Changing them means a new
//! [`Analysis`].

mod analysed;
mod chars;
mod disguise;
mod fold;
pub mod hash;
mod lookalikes;
mod sentences;
mod spaced_out;
mod spans;
mod terms;
mod tokenizer;
mod unspaced;
mod variants;
mod word;
mod word_set;

pub use analysed::Analysed;
pub(crate) use chars::{is_mark, script};
pub use disguise::{Disguise, disguises};
pub use fold::fold;
pub use sentences::sentences;
pub use spans::{CharOffsets, with_punctuation};
pub use terms::{LANGUAGES, Language, Preparation, StemCache};
pub use tokenizer::{has_words, words, words_under};
pub use word::Word;
pub use word_set::{Run, WordSet};

/// The rules that made an archive's fingerprints. A query must be cut by the same ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Analysis {
    /// Format 1's, which knew no variant spellings and no spaces inside a word.
    First = 1,
    Current = 2,
}

/// Keeps offsets within 32 bits, and any one document within one segment of an archive.
pub const MAX_TEXT_BYTES: usize = 250_000_000;
