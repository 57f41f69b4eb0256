//! How usual in an archive the wording of a passage is.

use super::fingerprints::fingerprints;
use super::retrieve::UNSEEN_BLOCKS;
use crate::align::Passage;
use crate::text::Analysed;

/// A longer passage is evidence whatever its words.
const LONGEST: usize = 200;

/// For each of a query's fingerprints, in order, how many blocks hold it.
#[derive(Default)]
pub struct Background {
    pub(super) values: Vec<u32>,
    pub(super) holding: Vec<u32>,
    pub(super) blocks: usize,
}

impl Background {
    /// For each fingerprint that both sides of a short passage have, the log of how many blocks
    /// there are to one that holds it. It is empty for a long passage.
    pub fn rarities(&self, passage: &Passage, a: &Analysed, b: &Analysed) -> Vec<f32> {
        let pieces = || passage.pieces.iter().map(|piece| &piece.words);
        if self.values.is_empty() || pieces().map(|piece| piece.a.len()).sum::<usize>() > LONGEST {
            return Vec::new();
        }
        let mut shared = Vec::new();
        for piece in pieces() {
            let theirs = fingerprints(&b.words[piece.b.clone()]);
            let ours = fingerprints(&a.words[piece.a.clone()]).into_iter().map(|print| print.value);
            shared.extend(ours.filter(|&value| theirs.iter().any(|print| print.value == value)));
        }
        shared.sort_unstable();
        shared.dedup();
        let holding =
            |value| self.values.binary_search(value).map_or(1, |at| self.holding[at].max(1));
        let rarity = |holding: u32| ((self.blocks as f32 + UNSEEN_BLOCKS) / holding as f32).ln();
        shared.iter().map(holding).map(rarity).collect()
    }
}
