//! Texts that have been tokenised once, for any number of comparisons.

use std::borrow::Cow;

use rayon::prelude::*;

use super::synonyms::{self, Senses};
use crate::text::{Preparation, StemCache};

/// Less text than this is not worth waking other threads for.
const PARALLEL_BYTES: usize = 50_000;

pub struct Texts {
    pub terms: Vec<Vec<u64>>,
    senses: Option<Senses>,
}

impl Texts {
    pub fn is_large(texts: &[impl AsRef<str>]) -> bool {
        texts.len() > 1 && texts.iter().map(|t| t.as_ref().len()).sum::<usize>() > PARALLEL_BYTES
    }

    /// `senses` lists words with the numbers of their senses, and turns synonyms on.
    pub fn new<T: AsRef<str> + Sync>(
        texts: &[T],
        preparation: &Preparation,
        senses: Option<&[(String, Vec<u32>)]>,
    ) -> Self {
        let prepare = |stems: &mut StemCache, text: &T| preparation.terms(text.as_ref(), stems);
        let mut stems = StemCache::default();
        let terms = match Self::is_large(texts) {
            true => texts.par_iter().map_init(StemCache::default, prepare).collect(),
            false => texts.iter().map(|text| prepare(&mut stems, text)).collect(),
        };
        let senses = senses.map(|words| {
            let mut senses = Senses::default();
            for (word, numbers) in words {
                if let [term] = preparation.terms(word, &mut stems)[..] {
                    senses.entry(term).or_default().extend(numbers);
                }
            }
            senses
        });
        Self { terms, senses }
    }

    pub(super) fn has_synonyms(&self) -> bool {
        self.senses.is_some()
    }

    /// One of these texts and one of the others, with their synonyms made equal.
    pub fn pair<'a>(&'a self, i: usize, others: &'a Texts, j: usize) -> [Cow<'a, [u64]>; 2] {
        let (a, b) = (self.terms[i].as_slice(), others.terms[j].as_slice());
        match self.senses.as_ref().zip(others.senses.as_ref()) {
            None => [a.into(), b.into()],
            // Which side is rewritten goes by content, so that the order of arguments can't matter.
            Some((ours, theirs)) if a <= b => {
                [synonyms::rewrite(a, ours, b, theirs).into(), b.into()]
            }
            Some((ours, theirs)) => [a.into(), synonyms::rewrite(b, theirs, a, ours).into()],
        }
    }
}
