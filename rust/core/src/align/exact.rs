//! Long runs of identical words. They count however common or repetitive their words are.

use crate::interrupt;
use foldhash::HashMap;

use super::Piece;
use super::pair::{Pair, ln};
use crate::text::{Word, hash};

/// Shorter runs are often stock phrases.
const RUN: usize = 12;
/// A Korean word takes its particles with it, so fewer make a run.
const KOREAN_RUN: usize = 8;
/// Runs are looked up by this many words.
pub const GRAM: usize = KOREAN_RUN;
/// Two books share idioms of that length by chance. Above e^20 word pairs, a run needs a word more
/// for each factor of e, unless its words are rare enough to weigh this much.
const LARGE_PAIR: f32 = 20.0;
const RARE_RUN_WEIGHT: f32 = 4.0;
/// The places in B tried for one gram, which keeps repetitive text linear.
const MOST_PLACES: usize = 8;

pub fn is_long(run: &[Word]) -> bool {
    let needed = RUN * KOREAN_RUN;
    run.iter().take(RUN).map(|word| if word.korean { RUN } else { KOREAN_RUN }).sum::<usize>()
        >= needed
}

fn is_beyond_chance(pair: &Pair, run: &Piece) -> bool {
    let extra = (ln(pair.a.len()) + ln(pair.b.len()) - LARGE_PAIR).max(0.0) as usize;
    let words = &pair.a[run.a.clone()];
    let is_rare = || run.a.clone().map(|i| pair.weight_in_a(i)).sum::<f32>() >= RARE_RUN_WEIGHT;
    is_long(words.get(extra..).unwrap_or_default()) || (is_long(words) && is_rare())
}

fn shared_grams(pair: &Pair) -> impl Iterator<Item = (usize, u64)> {
    let grams = hash::windows(pair.b, GRAM, |word| word.hash);
    grams.enumerate().filter(|(_, gram)| {
        pair.suspect.gram_filter.may_hold(*gram) && pair.suspect.grams.contains(gram)
    })
}

/// Two texts that are the same word for word match even when they are shorter than a run.
fn identical(pair: &Pair) -> bool {
    let length = pair.a.len();
    length > 0 && length == pair.b.len() && (0..length).all(|k| pair.same_word(k, k))
}

pub fn may_share_run(pair: &Pair) -> bool {
    let mut stretch = 0..0;
    identical(pair)
        || shared_grams(pair).any(|(j, _)| {
            let continues = stretch.end + 1 == j + GRAM;
            stretch = if continues { stretch.start } else { j }..j + GRAM;
            is_long(&pair.b[stretch.clone()])
        })
}

/// Adds the parts of long runs that no piece covers yet.
pub fn add_runs(pair: &Pair, found: &mut Vec<Vec<Piece>>) {
    if identical(pair) {
        *found = vec![vec![Piece { a: 0..pair.a.len(), b: 0..pair.b.len() }]];
        return;
    }
    let runs = long_runs(pair);
    if runs.is_empty() {
        return;
    }
    let mut covered = vec![false; pair.a.len()];
    for piece in found.iter().flatten() {
        covered[piece.a.clone()].fill(true);
    }
    for run in runs {
        let mut offset = 0;
        for stretch in covered[run.a.clone()].split(|&covered| covered) {
            if !stretch.is_empty() {
                let (i, j) = (run.a.start + offset, run.b.start + offset);
                found.push(vec![Piece { a: i..i + stretch.len(), b: j..j + stretch.len() }]);
            }
            offset += stretch.len() + 1;
        }
        covered[run.a].fill(true);
    }
}

pub fn long_runs(pair: &Pair) -> Vec<Piece> {
    let mut places: HashMap<u64, Vec<usize>> = HashMap::default();
    for (j, gram) in shared_grams(pair) {
        let places = places.entry(gram).or_default();
        if places.len() < MOST_PLACES {
            places.push(j);
        }
    }
    let mut runs: Vec<Piece> = Vec::new();
    if places.is_empty() {
        return runs;
    }
    for (i, gram) in hash::windows(pair.a, GRAM, |word| word.hash).enumerate() {
        interrupt::check_sometimes(i);
        // A gram that reaches past the last run may belong to a run that overlaps it.
        if runs.last().is_some_and(|run| i + GRAM <= run.a.end) {
            continue;
        }
        let found = places.get(&gram).into_iter().flatten().map(|&j| pair.run_through(i, j, RUN));
        let longest = found.reduce(|best, run| if run.a.len() > best.a.len() { run } else { best });
        runs.extend(longest.filter(|run| run.a.end >= i + GRAM && is_beyond_chance(pair, run)));
    }
    runs
}
