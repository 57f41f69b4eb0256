//! Fingerprints: hashed pairs of neighbouring stems, which survive rewording and reordering.

use crate::text::{Word, hash};

/// Each bit halves the chance hits, and adds a hundredth of the text's size to an archive.
pub const BITS: u32 = 28;
/// Shorter words are skipped. They are mostly function words, in any language.
pub const MIN_LENGTH: u8 = 4;
/// This many short words in a row make a fingerprint too, or tables of figures would have none.
const SHORT_RUN: usize = 5;
/// Where at most this many of the last 16 words are long, words one letter shorter pair up too.
const FEW_LONG_WORDS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    pub value: u32,
    /// The position of its last word.
    pub position: u32,
    /// One of its words is long only by its marks, as many Vietnamese syllables are.
    pub light: bool,
}

fn narrow(hash: u64) -> u32 {
    (hash >> (64 - BITS)) as u32
}

/// The fingerprints of some words, in text order.
pub fn fingerprints(words: &[Word]) -> Vec<Fingerprint> {
    let mut found = Vec::with_capacity(words.len() * 2 / 3);
    let (mut last_long, mut last_nearly_long): (Option<&Word>, Option<&Word>) = (None, None);
    // A bit for each of the last words, set if it was long.
    let mut recent = u16::MAX;
    for (index, word) in words.iter().enumerate() {
        let mut add = |hash, light| {
            found.push(Fingerprint { value: narrow(hash), position: index as u32, light });
        };
        recent = recent << 1 | u16::from(word.length >= MIN_LENGTH);
        if word.length >= MIN_LENGTH {
            if let Some(other) = last_long.replace(word) {
                add(unordered(word, other), word.letters.min(other.letters) < MIN_LENGTH);
            }
            continue;
        }
        if recent.trailing_zeros() as usize >= SHORT_RUN {
            let run = words[index + 1 - SHORT_RUN..=index].iter().map(|word| word.hash);
            add(hash::of_sequence(run), true);
        }
        if word.length == MIN_LENGTH - 1
            && let Some(other) = last_nearly_long.replace(word)
            && recent.count_ones() <= FEW_LONG_WORDS
        {
            add(unordered(word, other), false);
        }
    }
    found
}

fn unordered(x: &Word, y: &Word) -> u64 {
    hash::of_sequence([x.stem.min(y.stem), x.stem.max(y.stem)].map(u64::from))
}

/// A tag for the whole sequence of words, which finds a copy too short to have fingerprints.
pub fn wording_tag(words: &[Word]) -> Vec<u8> {
    let hash = hash::of_sequence(words.iter().map(|word| word.hash));
    [[1].as_slice(), &hash.to_be_bytes()].concat()
}
