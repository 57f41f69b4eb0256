//! Finds the passages that a suspect text (A) shares with a source (B). Positions count words.
//!
//! Rare words that are close together in both texts give anchors (`seeds`). Anchors that follow one
//! another give `chains`, whose ends move to sentence breaks (`boundaries`). Long `exact` runs are
//! added whatever their words, and neighbouring pieces become one passage (`merge`).

mod boundaries;
mod chains;
mod common;
mod exact;
mod filter;
mod likeness;
mod links;
mod located;
mod makeup;
mod merge;
mod own_words;
mod pair;
mod screen;
mod seeds;
mod stem_ids;
mod suspect;
mod template;
#[cfg(test)]
mod twins;

use std::ops::Range;

pub use common::{Common, common_runs};
pub use filter::Filter;
pub use likeness::{
    Signature, near_copies, shared_triples, shares_of_others, signature, signature_of_rest,
};
pub use located::{Located, Passage, Span};
pub use makeup::Makeup;
use pair::Pair;
pub use screen::screened;
pub use suspect::Suspect;
pub use template::template_words;

use crate::text::Analysed;

/// Words of A, and the words of B that they were taken from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub a: Range<usize>,
    pub b: Range<usize>,
}

/// Between the parts of an excerpt: too many words for a chain to step over, or an end to move.
const GAP: usize = 16;

/// The reused passages, in the suspect's order. They do not overlap in the suspect.
pub fn align(suspect: &Suspect, source: &Analysed) -> Vec<Passage> {
    align_within(suspect, None, source, source.words.len())
}

/// Looks only at some runs of the suspect's words, which are in order and apart. `source` may
/// likewise have only some of its `source_words`.
pub fn align_within(
    suspect: &Suspect,
    runs: Option<&[Range<usize>]>,
    source: &Analysed,
    source_words: usize,
) -> Vec<Passage> {
    let excerpt = runs.map(|runs| suspect.excerpt(runs, GAP));
    let pair = Pair::new(excerpt.as_ref().unwrap_or(suspect), &source.words, source_words);
    let chains = chains::convincing(&pair, &seeds::anchors(&pair), chains::needed(&pair));
    let mut pieces = chains.into_iter().map(|chain| own_words::cut_out(&pair, chain)).collect();
    exact::add_runs(&pair, &mut pieces);
    if let Some(runs) = runs {
        put_back(&mut pieces, runs);
    }
    let passages = merge::passages(pieces);
    passages.iter().map(|pieces| Passage::new(&suspect.analysed, source, pieces)).collect()
}

/// From positions in an excerpt to those in the whole.
fn put_back(pieces: &mut [Vec<Piece>], runs: &[Range<usize>]) {
    let start_of = |next: &mut usize, run: &Range<usize>| {
        Some(std::mem::replace(next, *next + run.len() + GAP))
    };
    let starts: Vec<usize> = runs.iter().scan(0, start_of).collect();
    for piece in pieces.iter_mut().flatten() {
        let number = starts.partition_point(|&start| start <= piece.a.start) - 1;
        let start = runs[number].start + piece.a.start - starts[number];
        piece.a = start..start + piece.a.len();
    }
}
