//! Chains of links that move through both texts together.

use super::Link;
use crate::interrupt;

/// For each unit that a step skips, and for a jump in the source, which absorbs reordering.
const SKIP_COST: f32 = 0.1;
const JUMP_COST: f32 = 0.1;
const LONGEST_JUMP: usize = 8;
const MOST_SKIPPED: usize = 4;

pub type Chain = Vec<Link>;

/// What it costs to go from one link to a later one, if that is possible.
pub(super) fn step(from: &Link, to: &Link) -> Option<f32> {
    let skipped = to.a.start.checked_sub(from.a.end).filter(|&units| units <= MOST_SKIPPED)?;
    let in_source = match to.b.start.abs_diff(from.b.end) {
        0 => 0.0,
        1 if to.b.start > from.b.end => SKIP_COST,
        // Two units that both mean what one of the source does are no more evidence than one.
        1..=LONGEST_JUMP if to.gain > 0.0 && to.b != from.b => JUMP_COST,
        _ => return None,
    };
    Some(SKIP_COST * skipped as f32 + in_source)
}

/// For each link, the best score of a chain that ends with it, and the link before it.
pub(super) fn best_ends(links: &[Link]) -> Vec<(f32, Option<usize>)> {
    let mut ends: Vec<(f32, Option<usize>)> = Vec::with_capacity(links.len());
    for (number, link) in links.iter().enumerate() {
        interrupt::check_sometimes(number);
        let nearest =
            links.partition_point(|other| other.a.start + 2 + MOST_SKIPPED < link.a.start);
        let mut best = (0.0, None);
        for before in nearest..number {
            match step(&links[before], link).map(|cost| ends[before].0 - cost) {
                Some(score) if score > best.0 => best = (score, Some(before)),
                _ => {}
            }
        }
        ends.push((best.0 + link.gain, best.1));
    }
    ends
}

/// Those of two links or more that reach a score, in the order of A. They do not overlap in A.
pub fn chains(links: &[Link], needed: f32) -> Vec<Chain> {
    let (mut found, mut stretches) = (Vec::new(), vec![links.to_vec()]);
    while let Some(stretch) = stretches.pop() {
        let ends = best_ends(&stretch);
        let joined = (0..ends.len()).filter(|&at| ends[at].1.is_some() && stretch[at].gain > 0.0);
        let best = joined.max_by(|&x, &y| ends[x].0.total_cmp(&ends[y].0));
        let Some(last) = best.filter(|&last| ends[last].0 >= needed) else { continue };
        let members = std::iter::successors(Some(last), |&at| ends[at].1);
        let mut own: Vec<Link> = members.map(|at| stretch[at].clone()).collect();
        own.reverse();
        let (start, end) = (own[0].a.start, stretch[last].a.end);
        found.push(own);
        let free = stretch.into_iter().filter(|link| link.a.end <= start || link.a.start >= end);
        let (before, after) = free.partition(|link| link.a.start < start);
        stretches.extend([before, after]);
    }
    found.sort_by_key(|chain| chain[0].a.start);
    found
}
