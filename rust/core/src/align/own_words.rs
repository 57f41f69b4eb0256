//! Keeps a writer's own sentence out of the copied text around it.

use std::ops::Range;

use super::Piece;
use super::boundaries::{Fitted, snap};
use super::pair::Pair;

/// A shorter sentence can lose all its words to rewording.
const MIN_SENTENCE: usize = 6;
/// A sentence is the writer's own when its matched weight is under this share of the chain's rate.
const MIN_MATCHED: f32 = 0.5;

/// What is left of a fitted chain without its own sentences, and without words set aside at its ends.
pub fn cut_out(pair: &Pair, fitted: Fitted) -> Vec<Piece> {
    let Fitted { piece: whole, runs, .. } = fitted;
    let runs_in = |words: &Range<usize>| {
        let first = runs.partition_point(|run| run.a.end <= words.start);
        &runs[first..runs.partition_point(|run| run.a.start < words.end)]
    };
    let matched_share = |words: &Range<usize>| {
        let weight = |words: Range<usize>| words.map(|i| pair.weight_in_a(i)).sum::<f32>();
        let shared = |run: &Piece| run.a.start.max(words.start)..run.a.end.min(words.end);
        runs_in(words).iter().map(shared).map(weight).sum::<f32>() / weight(words.clone())
    };
    let least = MIN_MATCHED * matched_share(&whole.a);
    let is_own =
        |sentence: &Range<usize>| sentence.len() >= MIN_SENTENCE && matched_share(sentence) < least;
    let inner = whole.a.clone().skip(1).filter(|&i| pair.a[i].after_break);
    let breaks: Vec<usize> =
        [whole.a.start].into_iter().chain(inner).chain([whole.a.end]).collect();
    let mut kept = Vec::new();
    let mut start = whole.a.start;
    if breaks.len() > 2 {
        for sentence in breaks.windows(2).map(|ends| ends[0]..ends[1]).filter(is_own) {
            kept.push(start..sentence.start);
            start = sentence.end;
        }
    }
    kept.push(start..whole.a.end);

    let with_source = |mut words: Range<usize>| {
        let first = words.find(|&i| pair.suspect.can_match(i))?;
        let a = first..words.rfind(|&i| pair.suspect.can_match(i)).unwrap_or(first) + 1;
        if a == whole.a {
            return Some(whole.clone());
        }
        let inside = |run: &Piece| {
            let (before, after) =
                (a.start.saturating_sub(run.a.start), run.a.end.saturating_sub(a.end));
            Piece { a: a.clone(), b: run.b.start + before..run.b.end - after }
        };
        let hull = runs_in(&a).iter().map(inside).reduce(|hull, run| hull.joined(&run))?;
        Some(Piece { b: snap(pair.b, hull.b), a })
    };
    kept.into_iter().filter_map(with_source).collect()
}
