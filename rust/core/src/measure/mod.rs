//! Similarity measures over sequences of term hashes.

mod all_pairs;
mod bag;
mod inverted;
pub mod lcs;
mod listed_pairs;
mod synonyms;
mod texts;
pub mod tiling;

pub use all_pairs::{at_least, matrix};
use bag::{Bag, Chunking, Shared};
pub use listed_pairs::score_pairs;
pub use texts::Texts;

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Rouge(usize),
    Lcs,
    SkipBigram(usize),
    Overlap(usize),
    Cosine(usize),
    Gst(usize),
}

/// Units that two texts share, and how many each has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    pub shared: u64,
    pub candidate: u64,
    pub reference: u64,
}

impl Counts {
    pub fn f(self) -> f64 {
        let total = self.candidate + self.reference;
        2.0 * self.shared as f64 / total.max(1) as f64
    }

    fn of_terms(shared: usize, a: &[u64], b: &[u64]) -> Self {
        Self { shared: shared as u64, candidate: a.len() as u64, reference: b.len() as u64 }
    }
}

/// A kind of measure under its name, which takes a parameter from `least` up, or none.
pub struct Family {
    pub name: &'static str,
    pub least: Option<usize>,
    make: fn(usize) -> Measure,
}

pub const FAMILIES: [Family; 6] = [
    Family { name: "rouge", least: Some(1), make: Measure::Rouge },
    Family { name: "lcs", least: None, make: |_| Measure::Lcs },
    Family { name: "skip-bigram", least: Some(0), make: Measure::SkipBigram },
    Family { name: "overlap", least: Some(1), make: Measure::Overlap },
    Family { name: "cosine", least: Some(1), make: Measure::Cosine },
    Family { name: "gst", least: Some(1), make: Measure::Gst },
];

impl Measure {
    pub fn new(family: &str, parameter: usize) -> Result<Self> {
        let fits = |known: &&Family| known.name == family && known.least <= Some(parameter);
        let unknown = || Error::Refused(format!("{family}-{parameter} is not a measure"));
        FAMILIES.iter().find(fits).map(|known| (known.make)(parameter)).ok_or_else(unknown)
    }

    /// The chunks that it counts. For LCS and tiling, those that two texts must share to score.
    fn chunking(self) -> Chunking {
        match self {
            Self::Rouge(n) | Self::Overlap(n) | Self::Cosine(n) | Self::Gst(n) => Chunking::Gram(n),
            Self::Lcs => Chunking::Gram(1),
            Self::SkipBigram(distance) => Chunking::Skip(distance),
        }
    }

    fn counts_chunks(self) -> bool {
        !matches!(self, Self::Lcs | Self::Gst(_))
    }

    #[inline]
    fn of_bags(self, shared: Shared, a: &Bag, b: &Bag) -> f64 {
        match self {
            _ if shared.distinct == 0 => 0.0,
            Self::Overlap(_) => {
                shared.distinct as f64 / a.entries.len().min(b.entries.len()) as f64
            }
            Self::Cosine(_) => (shared.dot as f64 / (a.squares * b.squares).sqrt()).min(1.0),
            _ => Counts { shared: shared.clipped, candidate: a.total, reference: b.total }.f(),
        }
    }

    /// What precision and recall are made of. For overlap and cosine, those of ROUGE-N.
    pub fn counts(self, a: &[u64], b: &[u64]) -> Result<Counts> {
        Ok(match self {
            Self::Lcs => Counts::of_terms(lcs::length(a, b), a, b),
            Self::Gst(min_match) => {
                let tiled = tiling::tiles(a, b, min_match).iter().map(|tile| tile.length).sum();
                Counts::of_terms(tiled, a, b)
            }
            _ => {
                let (a, b) = (Bag::new(a, self.chunking())?, Bag::new(b, self.chunking())?);
                Counts { shared: a.shared(&b).clipped, candidate: a.total, reference: b.total }
            }
        })
    }

    /// The F score or the similarity.
    pub fn score(self, a: &[u64], b: &[u64]) -> Result<f64> {
        if !self.counts_chunks() {
            return Ok(self.counts(a, b)?.f());
        }
        let (a, b) = (Bag::new(a, self.chunking())?, Bag::new(b, self.chunking())?);
        Ok(self.of_bags(a.shared(&b), &a, &b))
    }
}
