//! Anchors: two words that stand close together in both texts, in either order.

use crate::interrupt;

use foldhash::{HashMap, HashMapExt};

use super::filter::Filter;
use super::pair::Pair;
use super::suspect::NO_STEM;

/// How far apart the two words may be. Wider survives more rewording and costs time.
const WINDOW: usize = 4;
/// Lighter pairs are function words, which match everywhere.
const MIN_WEIGHT: f32 = 0.5;
/// A pair that the source repeats more often says nothing about where a passage is from.
const MOST_REPEATS: usize = 6;

/// Word `i` of A has the stem of word `j` of B.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Anchor {
    pub i: u32,
    pub j: u32,
}

/// Where each pair of stems occurs in A, as linked lists of slots in text order.
/// A slot is the first word's position and the distance to the second.
pub struct PairTable {
    first_slot: HashMap<u64, u32>,
    next_slot: Vec<u32>,
    filter: Filter,
}

const NO_SLOT: u32 = u32::MAX;

fn key(x: u32, y: u32) -> u64 {
    u64::from(x.min(y)) << 32 | u64::from(x.max(y))
}

impl PairTable {
    pub fn new(stem_ids: &[u32]) -> Self {
        let mut first_slot = HashMap::with_capacity(stem_ids.len() * (WINDOW - 1));
        let mut next_slot = vec![NO_SLOT; stem_ids.len() * WINDOW];
        let mut filter = Filter::for_size(next_slot.len());
        for slot in (0..next_slot.len()).rev() {
            interrupt::check_sometimes(slot);
            let (first, second) = Self::positions(slot as u32);
            if let (x, Some(&y)) = (stem_ids[first], stem_ids.get(second))
                && x != y
                && x.max(y) != NO_STEM
            {
                next_slot[slot] = first_slot.insert(key(x, y), slot as u32).unwrap_or(NO_SLOT);
                filter.insert(key(x, y));
            }
        }
        Self { first_slot, next_slot, filter }
    }

    fn positions(slot: u32) -> (usize, usize) {
        let first = slot as usize / WINDOW;
        (first, first + 1 + slot as usize % WINDOW)
    }

    fn occurrences(&self, first_slot: u32) -> impl Iterator<Item = (usize, usize)> {
        let next = |&slot: &u32| Some(self.next_slot[slot as usize]).filter(|&s| s != NO_SLOT);
        std::iter::successors(Some(first_slot), next).map(Self::positions)
    }
}

/// The pairs of B that are heavy enough and that A may have. Which ones pass is unpredictable, so
/// each is written to the list and counted or not, without a branch.
fn likely_pairs(pair: &Pair) -> Vec<(u32, u32)> {
    let mut shared = vec![(u32::MAX, NO_STEM, 0.0); pair.b.len() + WINDOW];
    let mut count = 0;
    for (j, &id) in (0..).zip(&pair.b_ids) {
        shared[count].0 = j;
        count += usize::from(id != NO_STEM);
    }
    shared[count].0 = u32::MAX;
    for (j, id, weight) in &mut shared[..count] {
        *id = pair.b_ids[*j as usize];
        *weight = pair.shared_weight(*id, &pair.b[*j as usize]);
    }
    let filter = &pair.suspect.pairs().filter;
    let (mut likely, mut chunk) = (Vec::new(), [(0, 0); 256 * WINDOW]);
    for first in (0..count).step_by(256) {
        interrupt::check_sometimes(first);
        let mut taken = 0;
        for near in shared[first..count.min(first + 256) + WINDOW].windows(1 + WINDOW) {
            let (j, x, weight) = near[0];
            for &(other_j, y, other_weight) in &near[1..] {
                chunk[taken] = (j, other_j);
                taken += usize::from(
                    (other_j - j <= WINDOW as u32)
                        & (weight + other_weight >= MIN_WEIGHT)
                        & filter.may_hold(key(x, y)),
                );
            }
        }
        likely.extend_from_slice(&chunk[..taken]);
    }
    likely
}

/// The distinct anchors, sorted.
pub fn anchors(pair: &Pair) -> Vec<Anchor> {
    let (table, a_ids) = (pair.suspect.pairs(), &pair.suspect.stem_ids);
    let mut matches: Vec<(u32, u32, u32)> = Vec::new();
    for (j, other_j) in likely_pairs(pair) {
        if let Some(&slot) =
            table.first_slot.get(&key(pair.b_ids[j as usize], pair.b_ids[other_j as usize]))
        {
            matches.push((slot, j, other_j));
        }
    }
    matches.sort_unstable_by_key(|&(slot, ..)| slot);

    let mut anchors = Vec::with_capacity(matches.len() * 3);
    for in_b in matches.chunk_by(|x, y| x.0 == y.0).filter(|in_b| in_b.len() <= MOST_REPEATS) {
        interrupt::check();
        for (i, other_i) in table.occurrences(in_b[0].0) {
            for &(_, j, other_j) in in_b {
                let same_order = a_ids[i] == pair.b_ids[j as usize];
                let (j, other_j) = if same_order { (j, other_j) } else { (other_j, j) };
                anchors.push(Anchor { i: i as u32, j });
                anchors.push(Anchor { i: other_i as u32, j: other_j });
            }
        }
    }
    drop(matches);
    sorted(anchors)
}

/// Each word of A has only a few anchors, so they are first dealt out by that word.
fn sorted(mut anchors: Vec<Anchor>) -> Vec<Anchor> {
    let rows = anchors.iter().map(|anchor| anchor.i as usize);
    let (first, last) = (rows.clone().min().unwrap_or(0), rows.clone().max().unwrap_or(0));
    let mut next = vec![0; last - first + 1];
    rows.for_each(|row| next[row - first] += 1);
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut columns = vec![0; anchors.len()];
    for anchor in anchors.drain(..) {
        let place = &mut next[anchor.i as usize - first];
        columns[*place as usize] = anchor.j;
        *place += 1u32;
    }
    let mut start = 0;
    for (i, end) in (first as u32..).zip(next) {
        let row = &mut columns[std::mem::replace(&mut start, end as usize)..end as usize];
        row.sort_unstable();
        anchors.extend(row.chunk_by(u32::eq).map(|same| Anchor { i, j: same[0] }));
    }
    anchors.shrink_to_fit();
    anchors
}
