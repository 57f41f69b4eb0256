//! Text as words that remember where they came from.
//!
//! The rules here decide an archive's fingerprints. Changing them means raising
//! [`ANALYSIS_VERSION`].

mod analysed;
mod chars;
mod disguise;
mod fold;
pub mod hash;
mod lookalikes;
mod sentences;
mod spans;
mod terms;
mod tokenizer;
mod unspaced;
mod word;

pub use analysed::Analysed;
pub use disguise::{Disguise, disguises};
pub use fold::fold;
pub use sentences::sentences;
pub use spans::{CharOffsets, with_punctuation};
pub use terms::{LANGUAGES, Language, Preparation, StemCache};
pub use tokenizer::{has_words, words};
pub use word::Word;

pub const ANALYSIS_VERSION: u32 = 1;

/// Keeps offsets within 32 bits, and any one document within one segment of an archive.
pub const MAX_TEXT_BYTES: usize = 250_000_000;
