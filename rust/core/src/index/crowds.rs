//! Keeps the comparison of a set with itself linear where very many of its texts are alike.

use std::cmp::Ordering;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::retrieve::Hit;
use super::snapshot::OpenSegment;
use crate::Result;

/// A region with more hits is crowded. Up to here, as in a class, every pair is aligned.
pub const CROWD: usize = 100;
/// Of a crowd it keeps this many that share most with the whole query.
pub const CLOSEST: usize = 6;
/// They are chosen from at most this many in each segment.
pub const MOST_WEIGHED: usize = 4000;
/// Every member of a crowd also keeps the same few, or it could fall apart into families.
const HUBS: usize = 2;
/// A hit that gains this many times what the crowd's last does is no part of it.
const STANDS_OUT: f32 = 1.5;

/// Takes hits by region, each with its segment, and tells whether it dropped any.
pub fn keep_closest(hits: &mut Vec<(usize, Hit)>, segments: &[Arc<OpenSegment>]) -> Result<bool> {
    let regions = || hits.chunk_by(|x, y| x.1.region == y.1.region);
    if regions().all(|region| region.len() <= CROWD) {
        return Ok(false);
    }
    let mut totals: HashMap<_, f32> = HashMap::default();
    for &(segment, hit) in hits.iter() {
        *totals.entry((segment, hit.block)).or_default() += hit.gain;
    }
    let (mut kept, mut closest, mut hubs) = (Vec::new(), HashSet::default(), HashSet::default());
    for region in regions() {
        if region.len() <= CROWD {
            kept.extend_from_slice(region);
            continue;
        }
        let mut gains: Vec<f32> = region.iter().map(|(_, hit)| hit.gain).collect();
        let usual = *gains.select_nth_unstable_by(CROWD, |x, y| y.total_cmp(x)).1;
        let mut crowd = Vec::new();
        for &(segment, hit) in region {
            if hit.gain > STANDS_OUT * usual {
                kept.push((segment, hit));
            } else {
                let rank = segments[segment].ranks()?[hit.block as usize];
                crowd.push((totals[&(segment, hit.block)], rank, (segment, hit)));
            }
        }
        kept.extend(top_up(&mut closest, CLOSEST, &mut crowd, |x, y| y.0.total_cmp(&x.0)));
        kept.extend(top_up(&mut hubs, HUBS, &mut crowd, |_, _| Ordering::Equal));
    }
    *hits = kept;
    Ok(true)
}

/// A hit's total over all regions, its rank, and the hit with its segment.
type Member = (f32, u64, (usize, Hit));

/// The members that earlier regions chose, and the next best until there are enough.
fn top_up(
    chosen: &mut HashSet<u64>,
    enough: usize,
    crowd: &mut [Member],
    order: impl Fn(&Member, &Member) -> Ordering,
) -> Vec<(usize, Hit)> {
    if crowd.iter().filter(|member| chosen.contains(&member.1)).count() < enough {
        let is_new = |member: &Member| !chosen.contains(&member.1);
        crowd.sort_by(|x, y| is_new(x).cmp(&is_new(y)).then(order(x, y)).then(x.1.cmp(&y.1)));
        chosen.extend(crowd.iter().take(enough).map(|member| member.1));
    }
    crowd.iter().filter(|member| chosen.contains(&member.1)).map(|member| member.2).collect()
}
