//! What kinds of word a passage shares, from which a caller can tell a form or a table from prose.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::Piece;
use crate::text::Analysed;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Makeup {
    /// Of the suspect's words, those that start with a digit.
    pub numbers: usize,
    /// Its numbers and names.
    pub particulars: usize,
    /// How many of those the source has others for.
    pub replaced: usize,
    /// The different words on both sides, without numbers and single letters.
    pub wording: usize,
    /// The different numbers on both sides, without those that only count on.
    pub values: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Number,
    Name,
    Plain,
}

fn spelled(text: &Analysed, position: usize) -> &str {
    &text.text[text.words[position].bytes()]
}

fn sort(text: &Analysed, position: usize) -> Sort {
    let mut letters = spelled(text, position).chars();
    match (letters.next(), letters.next()) {
        (Some(first), _) if first.is_numeric() => Sort::Number,
        (Some(first), Some(second))
            if first.is_uppercase()
                && (second.is_uppercase() || !text.words[position].after_break) =>
        {
            Sort::Name
        }
        _ => Sort::Plain,
    }
}

/// As on an axis or in a margin.
fn counts_on(text: &Analysed, position: usize, within: &Range<usize>) -> bool {
    let value = |back: usize| {
        let at = position.checked_sub(back).filter(|at| within.contains(at))?;
        spelled(text, at).parse::<i32>().ok().map(i64::from)
    };
    // A decimal is two words.
    [1, 2].into_iter().any(|step| match [0, step, 2 * step].map(value) {
        [Some(x), Some(y), Some(z)] => x - y == y - z,
        _ => false,
    })
}

impl Makeup {
    pub(super) fn new(a: &Analysed, b: &Analysed, pieces: &[Piece]) -> Self {
        let mut makeup = Self::default();
        // For each word of the source, how many are not yet matched, and whether it is a particular.
        let mut left: HashMap<u64, (usize, bool)> = HashMap::default();
        for j in pieces.iter().flat_map(|piece| piece.b.clone()) {
            let (count, is_particular) = left.entry(b.words[j].hash).or_default();
            (*count, *is_particular) = (*count + 1, *is_particular || sort(b, j) != Sort::Plain);
        }
        let (mut unmatched, mut seen) = (0, HashSet::default());
        for piece in pieces {
            for i in piece.a.clone() {
                let (word, sort) = (&a.words[i], sort(a, i));
                makeup.numbers += usize::from(sort == Sort::Number);
                makeup.particulars += usize::from(sort != Sort::Plain);
                let Some((count @ 1.., _)) = left.get_mut(&word.hash) else {
                    unmatched += usize::from(sort != Sort::Plain);
                    continue;
                };
                *count -= 1;
                match sort {
                    _ if !seen.insert(word.hash) => {}
                    Sort::Number => makeup.values += usize::from(!counts_on(a, i, &piece.a)),
                    _ => makeup.wording += usize::from(word.length > 1),
                }
            }
        }
        let theirs = left.values().filter(|(_, is_particular)| *is_particular).map(|(n, _)| n);
        makeup.replaced = unmatched.min(theirs.sum());
        makeup
    }
}
