use std::ops::Range;

use foldhash::{HashSet, HashSetExt};

use super::exact::GRAM;
use super::filter::Filter;
use super::seeds::PairTable;
use super::stem_ids::StemIds;
use crate::text::{Analysed, hash};

/// The stem id of a word that cannot match: one that is set aside, or one that A lacks.
pub const NO_STEM: u32 = u32::MAX;

/// A document prepared once for alignment with any number of sources.
pub struct Suspect {
    pub analysed: Analysed,
    pub(super) stem_ids: Vec<u32>,
    pub(super) id_of_stem: StemIds,
    pub(super) stem_counts: Vec<u32>,
    pub(super) pairs: PairTable,
    pub(super) grams: HashSet<u64>,
    pub(super) gram_filter: Filter,
}

impl Suspect {
    /// The words in `set_aside` keep their positions and match nothing.
    pub fn new(analysed: Analysed, set_aside: &[Range<usize>]) -> Self {
        let words = &analysed.words;
        let mut stem_ids = vec![0; words.len()];
        for range in set_aside {
            stem_ids[range.clone()].fill(NO_STEM);
        }
        let mut id_of_stem = StemIds::with_room_for(words.len());
        let mut stem_counts = Vec::new();
        for (word, id) in words.iter().zip(&mut stem_ids).filter(|(_, id)| **id != NO_STEM) {
            *id = id_of_stem.get_or_insert(word.stem, stem_counts.len() as u32);
            stem_counts.resize(stem_counts.len().max(*id as usize + 1), 0);
            stem_counts[*id as usize] += 1;
        }
        let pairs = PairTable::new(&stem_ids);
        let (mut grams, mut gram_filter) =
            (HashSet::with_capacity(words.len()), Filter::for_size(2 * words.len()));
        for gram in hash::windows(words, GRAM, |word| word.hash) {
            grams.insert(gram);
            gram_filter.insert(gram);
        }
        Self { analysed, stem_ids, id_of_stem, stem_counts, pairs, grams, gram_filter }
    }

    /// Some of its words as a suspect of their own, which has no text.
    pub(super) fn excerpt(&self, words: Range<usize>) -> Self {
        let set_aside: Vec<_> = (words.clone().filter(|&i| !self.is_counted(i)))
            .map(|i| i - words.start..i - words.start + 1)
            .collect();
        let mut analysed = Analysed::new(String::new());
        analysed.words = self.analysed.words[words].to_vec();
        Self::new(analysed, &set_aside)
    }

    pub fn is_counted(&self, position: usize) -> bool {
        self.stem_ids[position] != NO_STEM
    }
}
