use std::ops::Range;
use std::sync::OnceLock;

use super::exact::Grams;
use super::seeds::PairTable;
use super::stem_ids::StemIds;
use crate::text::{Analysed, WordSet};

/// The stem id of a word that cannot match: one that is set aside, or one that A lacks.
pub const NO_STEM: u32 = u32::MAX;

/// A document prepared once for alignment with any number of sources.
pub struct Suspect {
    pub analysed: Analysed,
    pub(super) stem_ids: Vec<u32>,
    pub(super) id_of_stem: StemIds,
    /// These two describe the whole document, also in an excerpt.
    pub(super) stem_counts: Vec<u32>,
    pub(super) length: usize,
    /// The words that can match, but for which no source is looked up.
    pub unsought: WordSet,
    /// Made on first use, since a long document is only ever aligned in excerpts.
    pairs: OnceLock<PairTable>,
    grams: OnceLock<Grams>,
}

impl Suspect {
    /// The words in `set_aside` keep their positions and match nothing.
    pub fn new(analysed: Analysed, set_aside: &[Range<usize>]) -> Self {
        let mut stem_ids = vec![0; analysed.words.len()];
        for range in set_aside {
            stem_ids[range.clone()].fill(NO_STEM);
        }
        Self::numbered(analysed, stem_ids, None)
    }

    /// `stem_ids` tells which words count. For an excerpt, they are those of the whole.
    fn numbered(analysed: Analysed, mut stem_ids: Vec<u32>, whole: Option<&Self>) -> Self {
        let words = &analysed.words;
        let mut id_of_stem = StemIds::with_room_for(words.len());
        let mut stem_counts = Vec::new();
        for (word, id) in words.iter().zip(&mut stem_ids).filter(|(_, id)| **id != NO_STEM) {
            let in_whole = whole.map(|whole| whole.stem_counts[*id as usize]);
            *id = id_of_stem.get_or_insert(word.stem, stem_counts.len() as u32);
            stem_counts.resize(stem_counts.len().max(*id as usize + 1), 0);
            let count = &mut stem_counts[*id as usize];
            *count = in_whole.unwrap_or(*count + 1);
        }
        let length = whole.map_or(words.len(), |whole| whole.length);
        let (unsought, pairs, grams) = Default::default();
        Self { analysed, stem_ids, id_of_stem, stem_counts, length, unsought, pairs, grams }
    }

    /// Some runs of its words as a suspect that has no text, with `gap` idle words between them.
    pub(super) fn excerpt(&self, runs: &[Range<usize>], gap: usize) -> Self {
        let (mut analysed, mut stem_ids) = (Analysed::new(String::new()), Vec::new());
        for run in runs {
            if !stem_ids.is_empty() {
                analysed.words.resize(stem_ids.len() + gap, self.analysed.words[run.start]);
                stem_ids.resize(stem_ids.len() + gap, NO_STEM);
            }
            analysed.words.extend_from_slice(&self.analysed.words[run.clone()]);
            stem_ids.extend_from_slice(&self.stem_ids[run.clone()]);
        }
        Self::numbered(analysed, stem_ids, Some(self))
    }

    pub(super) fn pairs(&self) -> &PairTable {
        self.pairs.get_or_init(|| PairTable::new(&self.stem_ids))
    }

    pub(super) fn grams(&self) -> &Grams {
        self.grams.get_or_init(|| Grams::new(&self.analysed.words))
    }

    pub(super) fn can_match(&self, position: usize) -> bool {
        self.stem_ids[position] != NO_STEM
    }

    pub fn is_sought(&self, position: u32) -> bool {
        self.can_match(position as usize) && !self.unsought.contains(position)
    }
}
