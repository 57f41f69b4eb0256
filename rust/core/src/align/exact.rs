//! Long runs of identical words. They count however common or repetitive their words are.

use crate::interrupt;
use foldhash::HashSet;

use super::Piece;
use super::filter::Filter;
use super::pair::Pair;
use crate::text::{Word, hash};

/// Shorter runs are often stock phrases.
const RUN: usize = 12;
/// A Korean word takes its particles with it, so fewer make a run.
const KOREAN_RUN: usize = 8;
/// Runs are looked up by this many words.
const GRAM: usize = KOREAN_RUN;
/// Two books share idioms of that length by chance. Above e^20 word pairs, a run needs a word more
/// for each factor of e, unless its words are rare enough to weigh this much.
const LARGE_PAIR: f32 = 20.0;
const RARE_RUN_WEIGHT: f32 = 4.0;
/// The places in B tried for one gram, which keeps repetitive text linear.
const MOST_PLACES: usize = 8;

/// The runs of that many words that A has.
pub struct Grams {
    all: HashSet<u64>,
    filter: Filter,
}

impl Grams {
    pub fn new(words: &[Word]) -> Self {
        let mut all = HashSet::with_capacity_and_hasher(words.len(), Default::default());
        let mut filter = Filter::for_size(2 * words.len());
        for gram in hash::windows(words, GRAM, |word| word.hash) {
            all.insert(gram);
            filter.insert(gram);
        }
        Self { all, filter }
    }
}

pub fn is_long(run: &[Word]) -> bool {
    let needed = RUN * KOREAN_RUN;
    run.iter().take(RUN).map(|word| if word.korean { RUN } else { KOREAN_RUN }).sum::<usize>()
        >= needed
}

fn is_beyond_chance(pair: &Pair, run: &Piece) -> bool {
    let extra = (pair.log_size - LARGE_PAIR).max(0.0) as usize;
    let words = &pair.a[run.a.clone()];
    let is_rare = || run.a.clone().map(|i| pair.weight_in_a(i)).sum::<f32>() >= RARE_RUN_WEIGHT;
    is_long(words.get(extra..).unwrap_or_default()) || (is_long(words) && is_rare())
}

fn shared_grams(pair: &Pair) -> impl Iterator<Item = (usize, u64)> {
    let (ours, theirs) = (pair.suspect.grams(), hash::windows(pair.b, GRAM, |word| word.hash));
    theirs.enumerate().filter(|(_, gram)| ours.filter.may_hold(*gram) && ours.all.contains(gram))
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
    let mut places: Vec<(u64, usize)> = shared_grams(pair).map(|(j, gram)| (gram, j)).collect();
    places.sort_unstable();
    let mut filter = Filter::for_size(places.len());
    places.iter().for_each(|&(gram, _)| filter.insert(gram));
    let mut runs: Vec<Piece> = Vec::new();
    if places.is_empty() {
        return runs;
    }
    for (i, gram) in hash::windows(pair.a, GRAM, |word| word.hash).enumerate() {
        interrupt::check_sometimes(i);
        // A gram that reaches past the last run may belong to a run that overlaps it.
        if !filter.may_hold(gram) || runs.last().is_some_and(|run| i + GRAM <= run.a.end) {
            continue;
        }
        let rest = places[places.partition_point(|place| place.0 < gram)..].iter();
        let own = rest.take(MOST_PLACES).take_while(|place| place.0 == gram);
        let found = own.map(|&(_, j)| pair.run_through(i, j, RUN));
        let longest = found.reduce(|best, run| if run.a.len() > best.a.len() { run } else { best });
        runs.extend(longest.filter(|run| run.a.end >= i + GRAM && is_beyond_chance(pair, run)));
    }
    runs
}
