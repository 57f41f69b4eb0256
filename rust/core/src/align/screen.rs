//! A quick test of whether a block of a source is worth aligning.

use std::ops::Range;

use super::pair::Pair;
use super::{Suspect, chains, exact, seeds};
use crate::text::Word;

/// How far a passage may reach from the start of a stretch in which it was retrieved.
const BEFORE: usize = 60;
const AFTER: usize = 90;
/// A block's weights differ from its whole source's, so it need only reach this share of the score.
const LENIENCE: f32 = 0.8;
/// In pairs of words. Two such texts are aligned sooner than an excerpt is prepared.
const SMALL_PAIR: usize = 3_000_000;

/// The suspect's words around some of `near`, which is sorted, that may share a passage with
/// `block`. `source_words` is the length of the whole source.
pub fn screened<'a>(
    suspect: &'a Suspect,
    near: &'a [usize],
    block: &'a [Word],
    source_words: usize,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let around = |near: &[usize]| {
        near[0].saturating_sub(BEFORE)..suspect.length.min(near[near.len() - 1] + AFTER)
    };
    let passes = move |part: &Suspect| {
        let pair = Pair::new(part, block, source_words);
        let needed =
            chains::needed(&pair) * if block.len() == source_words { 1.0 } else { LENIENCE };
        exact::may_share_run(&pair)
            || !chains::convincing(&pair, &seeds::anchors(&pair), needed).is_empty()
    };
    near.chunk_by(|x, y| y - x <= BEFORE + AFTER).map(around).filter(move |words| {
        // The whole is prepared only once.
        match 2 * words.len() > suspect.length && suspect.length < 4 * block.len() + AFTER {
            _ if block.len() == source_words && suspect.length * source_words <= SMALL_PAIR => true,
            true => passes(suspect),
            false => passes(&suspect.excerpt(std::slice::from_ref(words), 0)),
        }
    })
}
