//! Fingerprints: hashed pairs of neighbouring stems, which survive rewording and reordering.

use crate::text::{Word, hash};

/// Narrow on purpose: the cost of an index is its number of distinct terms.
pub const BITS: u32 = 22;
/// Shorter words are skipped. They are mostly function words, in any language.
pub const MIN_LENGTH: u8 = 4;
/// This many short words in a row make a fingerprint too, or tables of figures would have none.
const SHORT_RUN: usize = 5;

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
    let (mut previous, mut short_run): (Option<&Word>, usize) = (None, 0);
    for (index, word) in words.iter().enumerate() {
        let position = index as u32;
        if word.length < MIN_LENGTH {
            short_run += 1;
            if short_run >= SHORT_RUN {
                let run = words[index + 1 - SHORT_RUN..=index].iter().map(|word| word.hash);
                let value = narrow(hash::of_sequence(run));
                found.push(Fingerprint { value, position, light: true });
            }
            continue;
        }
        short_run = 0;
        if let Some(other) = previous.replace(word) {
            let pair = [word.stem.min(other.stem), word.stem.max(other.stem)].map(u64::from);
            let light = word.letters.min(other.letters) < MIN_LENGTH;
            found.push(Fingerprint { value: narrow(hash::of_sequence(pair)), position, light });
        }
    }
    found
}

/// A tag for the whole sequence of words, which finds a copy too short to have fingerprints.
pub fn wording_tag(words: &[Word]) -> Vec<u8> {
    let hash = hash::of_sequence(words.iter().map(|word| word.hash));
    [[1].as_slice(), &hash.to_be_bytes()].concat()
}
