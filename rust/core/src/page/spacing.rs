//! Where the words of a fragment end. PDFium's guesses are kept unless the gaps say otherwise.

use super::Space;
use super::lines::Cluster;
use super::spelling::is_shaped;

// All in units of the font's size.
/// A gap this wide is a space in any font, and one this narrow is none.
const SURE_SPACE: f32 = 0.3;
const NO_SPACE: f32 = 0.14;
/// Letters that join are not spaced out, so between them a narrower gap is a space.
const SHAPED_SPACE: f32 = 0.18;
/// In spaced-out letters, a word's end is wider than the other gaps by this much.
const WORD_END: f32 = 0.1;
const FEWEST_SPACED_LETTERS: usize = 4;

pub fn correct(clusters: &mut [Cluster]) {
    let mut right = f32::MIN;
    let mut gaps = Vec::with_capacity(clusters.len());
    for at in 0..clusters.len() {
        let before = &clusters[at.saturating_sub(1)];
        let gap = (clusters[at].left - right) / before.size.max(clusters[at].size);
        let is_shaped = is_shaped(before.first()) || is_shaped(clusters[at].first());
        let cluster = &mut clusters[at];
        cluster.space_before = match cluster.space_before {
            Space::Guessed | Space::None if is_shaped && gap < NO_SPACE => Space::None,
            Space::None if gap > SURE_SPACE || (is_shaped && gap > SHAPED_SPACE) => Space::Guessed,
            space => space,
        };
        right = right.max(cluster.right);
        gaps.push(gap);
    }
    let mut start = 0;
    while start < clusters.len() {
        // Kerning can close the gap between two spaced-out letters.
        let is_guess =
            |at: usize| clusters.get(at).is_none_or(|c| c.space_before == Space::Guessed);
        let is_inside = |&at: &usize| {
            clusters[at].space_before != Space::Drawn && (is_guess(at) || is_guess(at + 1))
        };
        let end = start + 1 + (start + 1..clusters.len()).take_while(is_inside).count();
        let has_drawn_end = [start, end]
            .iter()
            .any(|&at| clusters.get(at).is_some_and(|c| c.space_before == Space::Drawn));
        let is_whole = end - start == clusters.len();
        close_up(&mut clusters[start..end], &gaps[start..end], has_drawn_end, is_whole);
        start = end;
    }
}

/// Takes the guessed spaces out from between spaced-out letters.
fn close_up(run: &mut [Cluster], gaps: &[f32], has_drawn_end: bool, is_whole: bool) {
    let guesses = run[1..].iter().filter(|cluster| cluster.space_before == Space::Guessed).count();
    let letters = run.iter().filter(|cluster| cluster.first().is_alphabetic()).count();
    // Where spaces are drawn, a guess is seldom one.
    let fewest = if has_drawn_end { 2 } else { FEWEST_SPACED_LETTERS };
    if letters < fewest || 4 * guesses < 3 * (run.len() - 1) || 3 * letters < 2 * run.len() {
        return;
    }
    let mut sorted = gaps[1..].to_vec();
    sorted.sort_unstable_by(f32::total_cmp);
    let limit = sorted[(sorted.len() - 1) / 2] * 1.15 + WORD_END;
    // Evenly spaced letters among ordinary words are variables or labels.
    if has_drawn_end || is_whole || sorted[sorted.len() - 1] > limit {
        for (cluster, _) in run.iter_mut().zip(gaps).skip(1).filter(|(_, gap)| **gap <= limit) {
            cluster.space_before = Space::None;
        }
    }
}
