//! Where the words of a fragment end. PDFium's guesses are kept unless the gaps say otherwise.

use super::lines::Cluster;
use super::spelling::is_shaped;
use super::{Glyph, Space, Style};

// All in units of the font's size.
/// A gap this wide is a space in any font, and one this narrow is none.
const SURE_SPACE: f32 = 0.3;
const NO_SPACE: f32 = 0.14;
/// Letters that join are not spaced out, so between them a narrower gap is a space.
const SHAPED_SPACE: f32 = 0.18;
/// In spaced-out letters, a word's end is wider than the other gaps by this much.
const WORD_END: f32 = 0.1;
const RAISED: f32 = 0.2;
const FEWEST_SPACED_LETTERS: usize = 4;

/// Where PDFium takes a page for vertical text, it guesses a break after nearly every glyph.
pub fn forget_wild_guesses(glyphs: &mut [Glyph], styles: &[Style]) {
    let touches = |glyphs: &[Glyph], at: usize| {
        let (before, glyph, size) = (&glyphs[at - 1], &glyphs[at], styles[glyphs[at].style].size);
        glyph.space_before == Space::Guessed
            && (glyph.origin[1] - before.origin[1]).abs() < 0.01 * size
            && (glyph.origin[0] - before.bounds[2]).abs() < NO_SPACE * size
    };
    let wrong: Vec<usize> = (1..glyphs.len()).filter(|&at| touches(glyphs, at)).collect();
    if 4 * wrong.len() > glyphs.len() {
        wrong.into_iter().for_each(|at| glyphs[at].space_before = Space::None);
    }
}

pub fn correct(clusters: &mut [Cluster]) {
    let mut right = f32::MIN;
    let mut gaps = Vec::with_capacity(clusters.len());
    for at in 0..clusters.len() {
        let before = &clusters[at.saturating_sub(1)];
        let gap = (clusters[at].left - right) / before.size.max(clusters[at].size);
        let is_shaped = is_shaped(before.first()) || is_shaped(clusters[at].first());
        let starts_note = at < 4
            && before.first().is_ascii_digit()
            && before.style != clusters[at].style
            && is_capitalised(&clusters[at..]);
        let is_note_mark = starts_note
            || is_note_mark(before, &clusters[at])
            || (at >= 3 && is_note_mark(&clusters[at], before) && is_word(&clusters[at - 3..at]));
        let cluster = &mut clusters[at];
        cluster.space_before = match cluster.space_before {
            Space::None if is_note_mark => Space::Guessed,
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

/// A raised number would become part of the word beside it.
fn is_note_mark(mark: &Cluster, letter: &Cluster) -> bool {
    mark.first().is_ascii_digit()
        && letter.first().is_alphabetic()
        && letter.baseline - mark.baseline > RAISED * letter.size
}

fn is_capitalised(clusters: &[Cluster]) -> bool {
    matches!(clusters, [x, y, ..] if x.first().is_uppercase() && y.first().is_lowercase())
}

fn is_word(clusters: &[Cluster]) -> bool {
    clusters.iter().all(|cluster| cluster.first().is_alphabetic())
        && clusters[1..].iter().all(|c| c.space_before == Space::None)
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
