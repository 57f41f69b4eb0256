//! Chains of anchors that move through both texts together.

use crate::interrupt;
use std::collections::BTreeMap;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::LazyLock;

use super::Piece;
use super::boundaries::{self, Fitted};
use super::pair::{Pair, ln};
use super::seeds::Anchor;

/// The longest step from one anchor to the next, in A and in B. A step back in B absorbs reordering.
const STEP_IN_A: u32 = 12;
const STEP_IN_B: u32 = 70;
/// The cost of each word of A that a step skips, and of the log of how far it leaves the diagonal.
const SKIP_COST: f32 = 0.1;
const DRIFT_COST: f32 = 0.25;
/// The score that a passage needs. Above e^14 word pairs chance does better, so the bar rises.
const NEEDED: f32 = 7.5;
const SMALL_PAIR: f32 = 14.0;
const NEEDED_PER_LOG: f32 = 0.7;
/// Less overlap is a shared subject and not shared wording.
const MIN_OVERLAP: f32 = 0.35;
/// Patchwork: chains this close in A pool their scores, wherever they are in B. Each jump costs
/// this share of the needed score, so that weak chains can't add up by chance.
const POOLING_GAP: usize = 10;
const JUMP_COST: f32 = 0.4;

static DRIFT_COSTS: LazyLock<[f32; 128]> =
    LazyLock::new(|| std::array::from_fn(|drift| DRIFT_COST * ln(1 + drift)));

const BAND: u32 = 128;
const NONE: u32 = u32::MAX;

pub struct Chain {
    /// In the order of A, each at a different word.
    pub anchors: Vec<Anchor>,
    pub score: f32,
}

impl Chain {
    pub fn hull(&self) -> Piece {
        let span = |position: fn(&Anchor) -> u32| {
            let positions = self.anchors.iter().map(position);
            positions.clone().min().unwrap_or(0) as usize..positions.max().unwrap_or(0) as usize + 1
        };
        Piece { a: span(|anchor| anchor.i), b: span(|anchor| anchor.j) }
    }
}

/// The score that chance seldom reaches between texts of these lengths.
pub fn needed(pair: &Pair) -> f32 {
    NEEDED + NEEDED_PER_LOG * (pair.log_size - SMALL_PAIR).max(0.0)
}

/// The chains that reach the needed score, with their boundaries, in the order of A.
pub fn convincing(pair: &Pair, anchors: &[Anchor], needed: f32) -> Vec<Fitted> {
    let jump = JUMP_COST * needed;
    let mut chains = extract(anchors, &link(pair, anchors), jump);
    if jump + chains.iter().map(|chain| chain.score - jump).sum::<f32>() < needed {
        return Vec::new();
    }
    chains.sort_by(|x, y| y.score.total_cmp(&x.score));
    let mut taken = BTreeMap::new();
    chains.retain(|chain| claim(&mut taken, chain.hull().a));
    chains.sort_by_key(|chain| chain.anchors[0]);
    let fitted: Vec<Fitted> = (chains.iter().map(|chain| boundaries::fit(pair, chain)))
        .filter(|fitted| pair.overlap(&fitted.piece) >= MIN_OVERLAP)
        .collect();
    (fitted.chunk_by(|x, y| y.piece.a.start <= x.piece.a.end + POOLING_GAP))
        .filter(|pool| jump + pool.iter().map(|fitted| fitted.score - jump).sum::<f32>() >= needed)
        .flatten()
        .cloned()
        .collect()
}

/// For each anchor, the best score of a chain that ends there and the anchor before it.
pub fn link(pair: &Pair, anchors: &[Anchor]) -> Vec<(f32, u32)> {
    let drift_costs = &*DRIFT_COSTS;
    let mut links: Vec<(f32, u32)> = Vec::with_capacity(anchors.len());
    // Only anchors that are near in B can link, so each band of B lists its own, newest first.
    let mut newest = vec![NONE; (pair.b.len() + STEP_IN_B as usize) / BAND as usize + 1];
    let mut older: Vec<u32> = Vec::with_capacity(anchors.len());
    let mut oldest = 0;
    for row in anchors.chunk_by(|x, y| x.i == y.i) {
        interrupt::check_sometimes(row[0].i as usize);
        while anchors[oldest as usize].i + STEP_IN_A < row[0].i {
            oldest += 1;
        }
        let (start, weight) = (links.len() as u32, pair.weight_in_a(row[0].i as usize));
        for x in row {
            let mut best = (0.0, NONE);
            for band in x.j.saturating_sub(STEP_IN_B) / BAND..=(x.j + STEP_IN_B) / BAND {
                let mut previous = newest[band as usize];
                while (oldest..start).contains(&previous) {
                    let y = anchors[previous as usize];
                    let (di, dj) = ((x.i - y.i) as i32, x.j as i32 - y.j as i32);
                    let drift = drift_costs[(dj - di).unsigned_abs() as usize % drift_costs.len()];
                    let score = links[previous as usize].0 - SKIP_COST * (di - 1) as f32 - drift;
                    let wins_tie = (score == best.0) & (previous < best.1) & (score > 0.0);
                    let is_near = dj.unsigned_abs().wrapping_sub(1) < STEP_IN_B;
                    let is_better = is_near & ((score > best.0) | wins_tie);
                    best = select_unpredictable(is_better, (score, previous), best);
                    previous = older[previous as usize];
                }
            }
            links.push((best.0 + weight, best.1));
        }
        for (index, x) in (start..).zip(row) {
            older.push(std::mem::replace(&mut newest[(x.j / BAND) as usize], index));
        }
    }
    links
}

/// Follows the links back from the best ends. An anchor belongs to one chain only.
fn extract(anchors: &[Anchor], links: &[(f32, u32)], min_score: f32) -> Vec<Chain> {
    let mut ends: Vec<usize> = (0..links.len()).filter(|&end| links[end].0 >= min_score).collect();
    ends.sort_by(|&x, &y| links[y].0.total_cmp(&links[x].0));
    let mut used = vec![false; links.len()];
    let mut chains = Vec::new();
    for end in ends {
        let (mut members, mut at) = (Vec::new(), end);
        while used.get(at) == Some(&false) {
            used[at] = true;
            members.push(anchors[at]);
            at = links[at].1 as usize;
        }
        let score = links[end].0 - links.get(at).map_or(0.0, |link| link.0);
        if score >= min_score {
            members.reverse();
            chains.push(Chain { anchors: members, score });
        }
    }
    chains
}

/// Takes a span of A, unless better chains hold over half of it.
fn claim(taken: &mut BTreeMap<usize, usize>, span: Range<usize>) -> bool {
    let touching: Vec<(usize, usize)> = (taken.range(..span.end).rev())
        .take_while(|(_, end)| **end > span.start)
        .map(|(&start, &end)| (start, end))
        .collect();
    let held: usize = touching.iter().map(|&(s, e)| e.min(span.end) - s.max(span.start)).sum();
    if 2 * held > span.len() {
        return false;
    }
    let mut joined = span;
    for (start, end) in touching {
        taken.remove(&start);
        joined = joined.start.min(start)..joined.end.max(end);
    }
    taken.insert(joined.start, joined.end);
    true
}
