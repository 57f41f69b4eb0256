//! Wise's greedy string tiling: take the longest common run of unused words, again and again.
//!
//! The plain way to do that quickly is to list every maximal match and serve them from a heap. That
//! list is quadratic for short matches and for repetitive text, so lengths are handled in bands,
//! longest first. A band whose list would be too long is split, down to a single length, which one
//! pass over the texts can tile.

use crate::interrupt;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashMapExt};

use crate::text::hash;

/// `length` words at `a` in the first text equal those at `b` in the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile {
    pub a: usize,
    pub b: usize,
    pub length: usize,
}

/// Listing matches is worth it up to this many per word of text.
const MATCHES_PER_WORD: usize = 4;
/// Comparing this many words costs as much as listing one more match.
const WORDS_PER_MATCH: usize = 32;
const NONE: u32 = u32::MAX;

/// The tiles of at least `min_match` words, longest first. Swapping the texts only swaps the sides.
pub fn tiles(a: &[u64], b: &[u64], min_match: usize) -> Vec<Tile> {
    // Ties go to the earliest match in one of the texts, chosen by content and not by position.
    if (a.len(), a) > (b.len(), b) {
        let swapped = tiles(b, a, min_match);
        return swapped.into_iter().map(|tile| Tile { a: tile.b, b: tile.a, ..tile }).collect();
    }
    if a == b && a.len() >= min_match.max(1) {
        return vec![Tile { a: 0, b: 0, length: a.len() }];
    }
    let mut tiling = Tiling { a: Side::new(a), b: Side::new(b), tiles: Vec::new() };
    tiling.band(min_match.max(1), a.len() + 1);
    tiling.tiles
}

/// The share of both texts that tiles cover.
pub fn similarity(tiled: usize, a_length: usize, b_length: usize) -> f64 {
    if tiled == 0 { 0.0 } else { 2.0 * tiled as f64 / (a_length + b_length) as f64 }
}

struct Side<'a> {
    words: &'a [u64],
    used: Vec<bool>,
}

impl<'a> Side<'a> {
    fn new(words: &'a [u64]) -> Self {
        Side { words, used: vec![false; words.len()] }
    }

    /// The position and hash of every `width` unused words, in order.
    fn free_windows(&self, width: usize) -> Vec<(u32, u64)> {
        let mut found = Vec::with_capacity(self.words.len());
        let mut start = 0;
        for stretch in self.used.split(|&used| used) {
            if stretch.len() >= width {
                let words = &self.words[start..start + stretch.len()];
                found.extend((start as u32..).zip(hash::windows(words, width, |&word| word)));
            }
            start += stretch.len() + 1;
        }
        found
    }

    /// Tiles already laid are at least as long as this stretch, so one that overlaps it covers an end.
    fn is_free(&self, start: usize, length: usize) -> bool {
        !self.used[start] && !self.used[start + length - 1]
    }
}

/// The second text's windows with one hash: the first of a linked list, and their number.
#[derive(Clone, Copy)]
struct Group {
    first: u32,
    size: u32,
}

struct Windows {
    groups: HashMap<u64, Group>,
    next: Vec<u32>,
    /// The first text's windows that occur in the second.
    shared: Vec<(u32, u64)>,
    matches: usize,
}

struct Tiling<'a> {
    a: Side<'a>,
    b: Side<'a>,
    tiles: Vec<Tile>,
}

impl Tiling<'_> {
    /// Lays the tiles with lengths in `shortest..limit`, given that no longer match is left.
    fn band(&mut self, shortest: usize, limit: usize) {
        if shortest >= limit {
            return;
        }
        let windows = self.windows(shortest);
        let cost = windows.matches.saturating_mul(shortest.div_ceil(WORDS_PER_MATCH));
        if limit == shortest + 1 {
            self.lay_one_length(windows, shortest);
        } else if cost <= MATCHES_PER_WORD * (self.a.words.len() + self.b.words.len()) {
            self.lay_from_heap(&windows, shortest);
        } else {
            drop(windows);
            let middle = (2 * shortest).min(shortest.midpoint(limit));
            self.band(middle, limit);
            self.band(shortest, middle);
        }
    }

    fn windows(&self, width: usize) -> Windows {
        interrupt::check();
        let in_b = self.b.free_windows(width);
        let mut groups: HashMap<u64, Group> = HashMap::with_capacity(in_b.len());
        let mut next = vec![NONE; self.b.words.len()];
        for &(position, hash) in in_b.iter().rev() {
            let group = groups.entry(hash).or_insert(Group { first: NONE, size: 0 });
            next[position as usize] = group.first;
            *group = Group { first: position, size: group.size + 1 };
        }
        let mut matches = 0;
        let mut shared = self.a.free_windows(width);
        shared.retain(|(_, hash)| {
            groups.get(hash).inspect(|group| matches += group.size as usize).is_some()
        });
        Windows { groups, next, shared, matches }
    }

    fn lay_one_length(&mut self, mut windows: Windows, length: usize) {
        for &(a, hash) in &windows.shared {
            let a = a as usize;
            let Some(group) = windows.groups.get_mut(&hash) else { continue };
            let mut position = group.first;
            while position != NONE && self.a.is_free(a, length) {
                let b = position as usize;
                if !self.b.is_free(b, length) {
                    if position == group.first {
                        group.first = windows.next[b];
                    }
                } else if self.a.words[a..a + length] == self.b.words[b..b + length] {
                    self.lay(Tile { a, b, length });
                }
                position = windows.next[b];
            }
        }
    }

    fn lay_from_heap(&mut self, windows: &Windows, shortest: usize) {
        let mut maximal = Vec::new();
        for (a, hash) in &windows.shared {
            let mut position = windows.groups[hash].first;
            while position != NONE {
                let (a, b) = (*a as usize, position as usize);
                if a == 0 || b == 0 || !self.can_pair(a - 1, b - 1) {
                    let length = self.free_match(a, b);
                    if length >= shortest {
                        maximal.push((length, Reverse((a, b))));
                    }
                }
                position = windows.next[b];
            }
        }
        let mut heap = BinaryHeap::from(maximal);
        while let Some((length, Reverse((a, b)))) = heap.pop() {
            if self.a.is_free(a, length) && self.b.is_free(b, length) {
                self.lay(Tile { a, b, length });
                continue;
            }
            let mut offset = 0;
            while offset + shortest <= length {
                let left = self.free_match(a + offset, b + offset);
                if left >= shortest {
                    heap.push((left, Reverse((a + offset, b + offset))));
                }
                offset += left + 1;
            }
        }
    }

    fn can_pair(&self, a: usize, b: usize) -> bool {
        self.a.words[a] == self.b.words[b] && !self.a.used[a] && !self.b.used[b]
    }

    fn free_match(&self, a: usize, b: usize) -> usize {
        (a..self.a.words.len())
            .zip(b..self.b.words.len())
            .take_while(|&(a, b)| self.can_pair(a, b))
            .count()
    }

    fn lay(&mut self, tile: Tile) {
        self.a.used[tile.a..][..tile.length].fill(true);
        self.b.used[tile.b..][..tile.length].fill(true);
        self.tiles.push(tile);
    }
}
