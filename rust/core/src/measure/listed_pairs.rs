//! Many measures on a list of pairs, sharing the work between them.
//!
//! ROUGE-N, overlap and cosine with one n come from one intersection. A pair that shares no n-gram
//! shares no longer one. One tiling gives every minimum match, since tiles are laid longest first.

use rayon::prelude::*;

use super::bag::{Bag, Chunking, Shared};
use super::inverted::Inverted;
use super::{Counts, Measure, Texts, tiling};
use crate::Result;

/// When at least one in this many of all possible pairs is listed, an inverted index pays.
const DENSE_ONE_IN: usize = 8;

/// For each measure, the score of each pair of a candidate and a reference.
pub fn score_pairs(
    candidates: &Texts,
    references: &Texts,
    pairs: &[(usize, usize)],
    measures: &[Measure],
) -> Result<Vec<Vec<f64>>> {
    if !candidates.has_synonyms() {
        return score_terms(&candidates.terms, &references.terms, pairs, measures);
    }
    let one = |&(i, j): &(usize, usize)| {
        let [a, b] = candidates.pair(i, references, j).map(|terms| [terms.into_owned()]);
        Ok(score_terms(&a, &b, &[(0, 0)], measures)?.concat())
    };
    let by_pair: Vec<Vec<f64>> = pairs.par_iter().map(one).collect::<Result<_>>()?;
    Ok((0..measures.len()).map(|m| by_pair.iter().map(|scores| scores[m]).collect()).collect())
}

fn score_terms(
    a: &[Vec<u64>],
    b: &[Vec<u64>],
    pairs: &[(usize, usize)],
    measures: &[Measure],
) -> Result<Vec<Vec<f64>>> {
    // Tiles of one word pair off all equal words, which is what ROUGE-1 counts.
    let measures: Vec<Measure> = measures
        .iter()
        .map(|&m| if m == Measure::Gst(1) { Measure::Rouge(1) } else { m })
        .collect();
    let mut scores = vec![vec![0.0; pairs.len()]; measures.len()];
    let counting = measures.iter().filter(|measure| measure.counts_chunks());
    let mut chunkings: Vec<Chunking> = counting.map(|measure| measure.chunking()).collect();
    chunkings.sort_unstable();
    chunkings.dedup();

    let mut every: Vec<usize> = (0..pairs.len()).collect();
    every.sort_by_key(|&place| pairs[place]);
    let mut still_sharing = every.clone();
    for chunking in chunkings {
        let is_gram = matches!(chunking, Chunking::Gram(_));
        let places = if is_gram { &still_sharing } else { &every };
        if places.is_empty() {
            continue;
        }
        let (in_a, in_b) = (Bag::of_each(a, chunking)?, Bag::of_each(b, chunking)?);
        let wanted: Vec<_> = places.iter().map(|&place| pairs[place]).collect();
        let shared = intersect(&in_a, &in_b, &wanted);
        for (measure, scores) in measures.iter().zip(&mut scores) {
            if measure.counts_chunks() && measure.chunking() == chunking {
                for ((&place, &(i, j)), &shared) in places.iter().zip(&wanted).zip(&shared) {
                    scores[place] = measure.of_bags(shared, &in_a[i], &in_b[j]);
                }
            }
        }
        if is_gram {
            let sharing = places.iter().zip(&shared).filter(|(_, shared)| shared.distinct > 0);
            still_sharing = sharing.map(|(&place, _)| place).collect();
        }
    }

    let min_match = |m: &Measure| if let Measure::Gst(length) = m { Some(*length) } else { None };
    let tile_lengths: Vec<Vec<u32>> = match measures.iter().filter_map(min_match).min() {
        Some(shortest) => (pairs.par_iter())
            .map(|&(i, j)| tiling::tiles(&a[i], &b[j], shortest))
            .map(|tiles| tiles.iter().map(|tile| tile.length as u32).collect())
            .collect(),
        None => Vec::new(),
    };
    for (measure, scores) in measures.iter().zip(&mut scores).filter(|(m, _)| !m.counts_chunks()) {
        scores.par_iter_mut().zip(pairs).enumerate().try_for_each(
            |(place, (score, &(i, j)))| {
                let Some(shortest) = min_match(measure) else {
                    return measure.score(&a[i], &b[j]).map(|found| *score = found);
                };
                let lengths = tile_lengths[place].iter().map(|&length| length as usize);
                let tiled = lengths.take_while(|&length| length >= shortest).sum();
                *score = Counts::of_terms(tiled, &a[i], &b[j]).f();
                Ok(())
            },
        )?;
    }
    Ok(scores)
}

/// `pairs` is sorted.
fn intersect(a: &[Bag], b: &[Bag], pairs: &[(usize, usize)]) -> Vec<Shared> {
    if pairs.len() < 2 || pairs.len() * DENSE_ONE_IN < a.len() * b.len() {
        return pairs.par_iter().map(|&(i, j)| a[i].shared(&b[j])).collect();
    }
    let inverted = Inverted::new(b);
    let rows = pairs.par_chunk_by(|x, y| x.0 == y.0).map_init(
        || inverted.new_row(),
        |row, pairs| {
            inverted.fill(&a[pairs[0].0], pairs[0].1, row);
            pairs.iter().map(|&(_, j)| row.shared[j]).collect::<Vec<_>>()
        },
    );
    rows.collect::<Vec<_>>().concat()
}
