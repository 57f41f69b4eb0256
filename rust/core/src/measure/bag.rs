//! A text as its chunks and their counts.

use crate::interrupt;
use rayon::prelude::*;

use crate::text::hash;
use crate::{Error, Result};

/// Skip-bigrams grow with length times distance. This many take 400 MB.
const MOST_SKIP_BIGRAMS: usize = 50_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Chunking {
    Gram(usize),
    /// Ordered pairs with at most this many terms between them.
    Skip(usize),
}

pub struct Bag {
    /// Sorted by chunk.
    pub entries: Vec<(u64, u32)>,
    pub total: u64,
    pub squares: f64,
}

/// What two bags have in common, in the three ways that the measures count it.
#[derive(Clone, Copy, Default)]
pub struct Shared {
    pub distinct: u64,
    pub clipped: u64,
    pub dot: u64,
}

impl Shared {
    #[inline]
    pub fn add(&mut self, in_a: u32, in_b: u32) {
        self.distinct += 1;
        self.clipped += u64::from(in_a.min(in_b));
        self.dot += u64::from(in_a) * u64::from(in_b);
    }
}

impl Bag {
    pub fn new(terms: &[u64], chunking: Chunking) -> Result<Self> {
        interrupt::check();
        let mut chunks: Vec<u64> = match chunking {
            Chunking::Gram(n) => hash::windows(terms, n, |&term| term).collect(),
            Chunking::Skip(distance) => skip_bigrams(terms, distance)?,
        };
        chunks.sort_unstable();
        let mut entries = Vec::with_capacity(chunks.len().min(1 << 16));
        entries.extend(chunks.chunk_by(u64::eq).map(|same| (same[0], same.len() as u32)));
        let squares = entries.iter().map(|&(_, count)| f64::from(count).powi(2)).sum();
        Ok(Self { entries, total: chunks.len() as u64, squares })
    }

    pub fn of_each(texts: &[Vec<u64>], chunking: Chunking) -> Result<Vec<Self>> {
        texts.par_iter().map(|terms| Self::new(terms, chunking)).collect()
    }

    pub fn shared(&self, other: &Bag) -> Shared {
        let mut shared = Shared::default();
        let (mut i, mut j) = (0, 0);
        while let (Some(x), Some(y)) = (self.entries.get(i), other.entries.get(j)) {
            if x.0 == y.0 {
                shared.add(x.1, y.1);
            }
            i += usize::from(x.0 <= y.0);
            j += usize::from(y.0 <= x.0);
        }
        shared
    }
}

fn skip_bigrams(terms: &[u64], distance: usize) -> Result<Vec<u64>> {
    let steps = 1..=distance.saturating_add(1).min(terms.len());
    let count: usize = steps.clone().map(|step| terms.len() - step).sum();
    if count > MOST_SKIP_BIGRAMS {
        return Err(Error::Refused(format!(
            "a text has over {MOST_SKIP_BIGRAMS} skip-bigrams at distance {distance}; use a smaller one"
        )));
    }
    let mut pairs = Vec::with_capacity(count);
    for step in steps {
        pairs.extend(terms.iter().zip(&terms[step..]).map(|(&x, &y)| hash::of_sequence([x, y])));
    }
    Ok(pairs)
}
