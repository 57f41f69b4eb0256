//! Anchors: two words that stand close together in both texts, in either order.

use std::hint::select_unpredictable;

use foldhash::{HashMap, HashMapExt};

use super::filter::Filter;
use super::pair::Pair;
use super::suspect::NO_STEM;
use crate::interrupt;

/// How far apart the two words may be. Wider survives more rewording and costs time.
const WINDOW: usize = 4;
/// Lighter pairs are function words, which match everywhere.
const MIN_WEIGHT: f32 = 0.5;
/// A pair that the source repeats more often says nothing about where a passage is from.
const MOST_REPEATS: u8 = 6;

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
    let (mut matches, mut repeats) = (Vec::new(), vec![0u8; table.next_slot.len()]);
    for (j, other_j) in likely_pairs(pair) {
        let stems = key(pair.b_ids[j as usize], pair.b_ids[other_j as usize]);
        if let Some(&slot) = table.first_slot.get(&stems) {
            matches.push((slot, j, other_j));
            repeats[slot as usize] = repeats[slot as usize].saturating_add(1);
        }
    }
    matches.retain(|&(slot, ..)| repeats[slot as usize] <= MOST_REPEATS);

    let mut anchors = Vec::with_capacity(matches.len() * 3);
    for (step, (slot, j, other_j)) in matches.into_iter().enumerate() {
        interrupt::check_sometimes(step);
        for (i, other_i) in table.occurrences(slot) {
            let same_order = a_ids[i] == pair.b_ids[j as usize];
            let (j, other_j) = select_unpredictable(same_order, (j, other_j), (other_j, j));
            anchors.push(Anchor { i: i as u32, j });
            anchors.push(Anchor { i: other_i as u32, j: other_j });
        }
    }
    sorted(anchors, pair.a.len())
}

/// They come nearly in the order of B. Once they are dealt out by their word of A, few need to move.
fn sorted(mut anchors: Vec<Anchor>, words_in_a: usize) -> Vec<Anchor> {
    let mut next = vec![0u32; words_in_a];
    anchors.iter().for_each(|anchor| next[anchor.i as usize] += 1);
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut keys = vec![0; anchors.len()];
    for anchor in &anchors {
        let place = &mut next[anchor.i as usize];
        keys[*place as usize] = u64::from(anchor.i) << 32 | u64::from(anchor.j);
        *place += 1;
    }
    for mut at in 1..keys.len() {
        while at > 0 && keys[at - 1] > keys[at] {
            keys.swap(at - 1, at);
            at -= 1;
        }
    }
    let (mut distinct, mut last) = (0, u64::MAX);
    for key in keys {
        anchors[distinct] = Anchor { i: (key >> 32) as u32, j: key as u32 };
        distinct += usize::from(std::mem::replace(&mut last, key) != key);
    }
    anchors.truncate(distinct);
    anchors.shrink_to_fit();
    anchors
}
