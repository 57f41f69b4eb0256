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
pub use located::{Located, Passage, Span};
pub use makeup::Makeup;
use pair::Pair;
pub use screen::Screen;
pub use suspect::Suspect;
pub use template::template_words;

use crate::text::Analysed;

/// Words of A, and the words of B that they were taken from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub a: Range<usize>,
    pub b: Range<usize>,
}

/// The reused passages, in the suspect's order. They do not overlap in the suspect.
pub fn align(suspect: &Suspect, source: &Analysed) -> Vec<Passage> {
    let pair = Pair::new(suspect, &source.words);
    let anchors = seeds::anchors(&pair, 0..pair.a.len());
    let chains = chains::convincing(&pair, &anchors, chains::needed(pair.a.len(), pair.b.len()));
    let mut pieces = chains.into_iter().map(|chain| own_words::cut_out(&pair, chain)).collect();
    exact::add_runs(&pair, &mut pieces);
    let passages = merge::passages(pieces);
    passages.iter().map(|pieces| Passage::new(&suspect.analysed, source, pieces)).collect()
}
