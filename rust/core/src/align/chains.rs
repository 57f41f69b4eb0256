//! Chains of anchors that move through both texts together.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Piece;
use super::boundaries::{self, Fitted};
use super::links::{Link, link};
use super::pair::Pair;
use super::seeds::Anchor;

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

/// Follows the links back from the best ends. An anchor belongs to one chain only.
fn extract(anchors: &[Anchor], links: &[Link], min_score: f32) -> Vec<Chain> {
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
