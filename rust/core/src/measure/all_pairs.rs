//! Every candidate against every reference, one row at a time on all cores.

use crate::interrupt;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::bag::Bag;
use super::inverted::{Inverted, Row};
use super::lcs::{LANES, Matcher, Numbering};
use super::{Counts, Measure, Texts};
use crate::{Error, Result};

/// Writes the scores row by row, as native-endian 64-bit floats, into a zeroed buffer.
pub fn matrix(
    candidates: &Texts,
    references: &Texts,
    measure: Measure,
    out: &mut [u8],
) -> Result<()> {
    if out.is_empty() {
        return Ok(());
    }
    let columns = references.terms.len();
    let put = |row: &mut [u8], j: usize, score: f64| {
        row[8 * j..8 * j + 8].copy_from_slice(&score.to_ne_bytes());
    };
    if measure == Measure::Lcs && !candidates.has_synonyms() {
        // Nearly all pairs share a word, so finding those that do would cost more than it saves.
        let numbering = Numbering::of(references.terms.iter().map(Vec::as_slice));
        let numbered: Vec<_> = references.terms.par_iter().map(|b| numbering.known(b)).collect();
        let fill = |matcher: &mut Matcher, (rows, texts): (&mut [u8], &[Vec<u64>])| {
            interrupt::check();
            let known: Vec<_> = texts.iter().map(|a| numbering.known(a)).collect();
            matcher.lengths(&known, &numbered, |lane, j, length| {
                let score = Counts::of_terms(length, &texts[lane], &references.terms[j]).f();
                put(rows, lane * columns + j, score);
            });
        };
        let groups =
            out.par_chunks_mut(8 * columns * LANES).zip(candidates.terms.par_chunks(LANES));
        groups.for_each_init(|| Matcher::new(&numbering), fill);
        return Ok(());
    }
    let scorer = Scorer::new(candidates, references, measure)?;
    out.par_chunks_mut(8 * columns).enumerate().try_for_each_init(
        || scorer.inverted.new_row(),
        |scratch, (i, row)| scorer.row(i, 0, 0.0, scratch, |j, score| put(row, j, score)),
    )
}

/// The pairs that score at least `threshold`, which is above 0, in order. Without references, the
/// pairs among the candidates, each once. More than `limit` pairs are refused.
pub fn at_least(
    candidates: &Texts,
    references: Option<&Texts>,
    measure: Measure,
    threshold: f64,
    limit: usize,
) -> Result<Vec<(usize, usize, f64)>> {
    let scorer = Scorer::new(candidates, references.unwrap_or(candidates), measure)?;
    let total = AtomicUsize::new(0);
    let row = |scratch: &mut Row, i: usize| {
        let mut found = Vec::new();
        let from = if references.is_some() { 0 } else { i + 1 };
        scorer.row(i, from, threshold, scratch, |j, score| found.push((i, j, score)))?;
        if total.fetch_add(found.len(), Ordering::Relaxed) + found.len() > limit {
            return Err(Error::Refused(format!("over {limit} pairs reach the threshold")));
        }
        found.sort_unstable_by_key(|&(_, j, _)| j);
        Ok(found)
    };
    let rows = (0..candidates.terms.len()).into_par_iter();
    Ok(rows.map_init(|| scorer.inverted.new_row(), row).collect::<Result<Vec<_>>>()?.concat())
}

struct Scorer<'a> {
    candidates: &'a Texts,
    references: &'a Texts,
    measure: Measure,
    bags: Vec<Bag>,
    inverted: Inverted,
}

impl<'a> Scorer<'a> {
    fn new(candidates: &'a Texts, references: &'a Texts, measure: Measure) -> Result<Self> {
        let indexed = if candidates.has_synonyms() { &[][..] } else { &references.terms };
        let bags = Bag::of_each(indexed, measure.chunking())?;
        Ok(Self { candidates, references, measure, inverted: Inverted::new(&bags), bags })
    }

    /// Reports the references from `from` on that may score above 0 and do reach the threshold.
    fn row(
        &self,
        i: usize,
        from: usize,
        threshold: f64,
        scratch: &mut Row,
        mut report: impl FnMut(usize, f64),
    ) -> Result<()> {
        let mut offer = |j: usize, score: f64| {
            if score >= threshold {
                report(j, score);
            }
        };
        if self.candidates.has_synonyms() {
            for j in from..self.references.terms.len() {
                let [a, b] = self.candidates.pair(i, self.references, j);
                offer(j, self.measure.score(&a, &b)?);
            }
            return Ok(());
        }
        let a = &self.candidates.terms[i];
        let bag = Bag::new(a, self.measure.chunking())?;
        self.inverted.fill(&bag, from, scratch);
        for j in scratch.touched.iter().map(|&j| j as usize) {
            let (b, shared) = (&self.references.terms[j], scratch.shared[j]);
            // Each shared chunk accounts for at most its own length of a subsequence or a tiling.
            let width = if let Measure::Gst(min_match) = self.measure { min_match } else { 1 };
            let most = (shared.clipped as usize).saturating_mul(width).min(a.len().min(b.len()));
            if self.measure.counts_chunks() {
                offer(j, self.measure.of_bags(shared, &bag, &self.bags[j]));
            } else if Counts::of_terms(most, a, b).f() >= threshold {
                offer(j, self.measure.score(a, b)?);
            }
        }
        Ok(())
    }
}
