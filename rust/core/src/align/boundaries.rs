//! Where a chain's passage begins and ends.

use std::ops::Range;

use super::chains::Chain;
use super::pair::Pair;
use super::{Piece, exact};
use crate::text::Word;

/// An end gains this much by resting on a break, and pays for each word that it moves.
const BREAK_GAIN: f32 = 3.0;
const OUTWARD_COST: f32 = 0.25;
const INWARD_COST: f32 = 0.75;
const MOST_MOVED: usize = (BREAK_GAIN / OUTWARD_COST) as usize;
/// When one exact run is this much of a chain, the rest is chance and the run is the passage.
const EXACT_SHARE: f32 = 0.65;

/// A chain with its boundaries.
#[derive(Clone)]
pub struct Fitted {
    pub piece: Piece,
    pub score: f32,
    /// The anchors, each grown to its run of identical words, in the order of A.
    pub runs: Vec<Piece>,
}

pub fn fit(pair: &Pair, chain: &Chain) -> Fitted {
    let runs = grow(pair, chain);
    let hull = chain.hull();
    let mut long_runs = runs.iter().filter(|run| exact::is_long(&pair.a[run.a.clone()]));
    let piece = match (long_runs.next(), long_runs.next()) {
        (Some(run), None) if run.a.len() as f32 >= EXACT_SHARE * hull.a.len() as f32 => run.clone(),
        _ => {
            let hull = runs.iter().fold(hull, |hull, run| hull.joined(run));
            Piece { a: snap(pair.a, hull.a), b: snap(pair.b, hull.b) }
        }
    };
    Fitted { piece, score: chain.score, runs }
}

fn grow(pair: &Pair, chain: &Chain) -> Vec<Piece> {
    let mut runs: Vec<Piece> = Vec::new();
    for anchor in &chain.anchors {
        let (i, j) = (anchor.i as usize, anchor.j as usize);
        let reached = runs.last().map_or(0, |run| run.a.end);
        if i < reached {
            continue;
        }
        runs.push(match pair.same_word(i, j) {
            true => pair.run_through(i, j, i - reached),
            false => Piece { a: i..i + 1, b: j..j + 1 },
        });
    }
    runs
}

/// Moves both ends of a span to a nearby break, but not past its middle.
pub fn snap(words: &[Word], span: Range<usize>) -> Range<usize> {
    let middle = span.start.midpoint(span.end - 1);
    let best = |places: Range<usize>, from: usize, is_outward: fn(&usize, &usize) -> bool| {
        let gain = |place: usize| {
            let at_break = words.get(place).is_none_or(|word| word.after_break);
            let per_word = if is_outward(&place, &from) { OUTWARD_COST } else { INWARD_COST };
            BREAK_GAIN * f32::from(at_break) - per_word * place.abs_diff(from) as f32
        };
        places.fold(from, |best, place| if gain(place) > gain(best) { place } else { best })
    };
    let starts = span.start.saturating_sub(MOST_MOVED)..middle.min(span.start + MOST_MOVED) + 1;
    let ends = (middle + 1).max(span.end.saturating_sub(MOST_MOVED))
        ..words.len().min(span.end + MOST_MOVED) + 1;
    best(starts, span.start, usize::lt)..best(ends, span.end, usize::gt)
}
