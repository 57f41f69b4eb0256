//! How usual in an archive the wording of a passage is.

use foldhash::HashSet;

use super::fingerprints::fingerprints;
use super::query::Counts;
use crate::align::{Filter, Passage};
use crate::text::{Analysed, WordSet};

/// A longer passage is evidence whatever its words.
const LONGEST: usize = 400;

/// A fingerprint that a passage shares: its position in the suspect, its number among the suspect's
/// fingerprints, and how many blocks hold it.
pub type Phrase = [u32; 3];

/// For each of a query's fingerprints, in order, how many blocks hold it.
pub struct Background {
    values: Vec<u32>,
    holding: Vec<u32>,
    filter: Filter,
    pub blocks: usize,
}

impl Background {
    pub(super) fn new(values: &[u32], counts: &Counts) -> Self {
        let mut filter = Filter::for_size(values.len());
        values.iter().for_each(|&value| filter.insert(value.into()));
        Self {
            values: values.to_vec(),
            holding: counts.holding.clone(),
            filter,
            blocks: counts.blocks,
        }
    }

    fn number_of(&self, value: u32) -> Option<u32> {
        let found = self.filter.may_hold(value.into()).then(|| self.values.binary_search(&value));
        found?.ok().map(|number| number as u32)
    }

    /// The numbers of the fingerprints that a source has anywhere.
    pub fn held_by(&self, source: &Analysed) -> WordSet {
        let prints = fingerprints(&source.words).into_iter();
        let numbers = prints.filter_map(|print| self.number_of(print.value));
        WordSet::new(numbers.map(|number| (number, number + 1)).collect())
    }

    /// The fingerprints that both sides of a short passage have.
    pub fn phrases(&self, passage: &Passage, a: &Analysed, b: &Analysed) -> Option<Vec<Phrase>> {
        let pieces = || passage.pieces.iter().map(|piece| &piece.words);
        if pieces().map(|piece| piece.a.len()).sum::<usize>() > LONGEST {
            return None;
        }
        let mut shared = Vec::new();
        for piece in pieces() {
            let theirs = fingerprints(&b.words[piece.b.clone()]).into_iter();
            let theirs: HashSet<u32> = theirs.map(|print| print.value).collect();
            let ours = fingerprints(&a.words[piece.a.clone()]).into_iter();
            let both = ours.filter(|print| theirs.contains(&print.value));
            shared.extend(both.map(|print| (print.value, piece.a.start as u32 + print.position)));
        }
        shared.sort_unstable();
        shared.dedup_by_key(|(value, _)| *value);
        let phrase = |(value, position)| {
            self.number_of(value).map(|number| [position, number, self.holding[number as usize]])
        };
        Some(shared.into_iter().filter_map(phrase).collect())
    }
}
