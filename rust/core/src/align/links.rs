//! For each anchor, the best chain that ends there.
//!
//! Which earlier anchors are in reach is unpredictable. So all of the last few words' are scored,
//! several at a time and without a branch.

use std::array;

use multiversion::multiversion;

use super::pair::Pair;
use super::seeds::Anchor;
use crate::interrupt;

/// The longest step from one anchor to the next, in A and in B. A step back in B absorbs reordering.
const STEP_IN_A: u32 = 12;
const STEP_IN_B: u32 = 70;
/// The cost of each word of A that a step skips, and of the log of how far it leaves the diagonal.
const SKIP_COST: f32 = 0.1;
const DRIFT_COST: f32 = 0.25;

const LANES: usize = 8;

/// A chain's score, and the place of the anchor before its last, which for the first is past the end.
pub type Link = (f32, u32);

#[derive(Clone, Copy)]
struct Group {
    i: [i32; LANES],
    j: [i32; LANES],
    score: [f32; LANES],
}

/// The natural log of a whole number, to within 0.0001. Unlike a table, it can be vectorised.
#[inline(always)]
fn rough_ln(number: i32) -> f32 {
    let bits = (number as f32).to_bits();
    let exponent = (bits >> 23) as i32 - 127;
    let x = f32::from_bits(bits & 0x7F_FFFF | 1f32.to_bits()) - 1.0;
    let series = x * (0.997_442 + x * (-0.471_284 + x * (0.225_685 - x * 0.058_753)));
    exponent as f32 * std::f32::consts::LN_2 + series
}

impl Group {
    /// What each of these would pass on to `x`. It is 0 where `x` is out of reach.
    #[inline(always)]
    fn passed_to(&self, x: Anchor) -> [f32; LANES] {
        let mut passed = [0.0; LANES];
        for (lane, passed) in passed.iter_mut().enumerate() {
            let (di, dj) = (x.i as i32 - self.i[lane], x.j as i32 - self.j[lane]);
            let drift = DRIFT_COST * rough_ln(1 + (dj - di).abs());
            let score = self.score[lane] - SKIP_COST * (di - 1) as f32 - drift;
            let is_near = ((di - 1) as u32) < STEP_IN_A;
            let is_near = is_near & (dj.unsigned_abs().wrapping_sub(1) < STEP_IN_B);
            *passed = if is_near { score } else { 0.0 };
        }
        passed
    }
}

/// Of equal scores the first wins. Positive floats are ordered as their bits are.
#[inline(always)]
fn best_before(x: Anchor, groups: &[Group], first_group: usize) -> Link {
    let (mut best, mut from) = ([0i32; LANES], [u32::MAX; LANES]);
    for (number, group) in (first_group as u32..).zip(&groups[first_group..]) {
        let passed = group.passed_to(x);
        for lane in 0..LANES {
            let score = passed[lane].to_bits() as i32;
            let place = number * LANES as u32 + lane as u32;
            from[lane] = if score > best[lane] { place } else { from[lane] };
            best[lane] = best[lane].max(score);
        }
    }
    let highest = best.into_iter().fold(0, i32::max);
    let places: [u32; LANES] =
        array::from_fn(|lane| if best[lane] == highest { from[lane] } else { u32::MAX });
    (f32::from_bits(highest as u32), places.into_iter().fold(u32::MAX, u32::min))
}

/// `anchors` are sorted.
#[multiversion(targets("x86_64+avx2"))]
pub fn link(pair: &Pair, anchors: &[Anchor]) -> Vec<Link> {
    let empty = Group { i: [0; LANES], j: [0; LANES], score: [0.0; LANES] };
    let mut groups = vec![empty; anchors.len().div_ceil(LANES)];
    for (place, anchor) in anchors.iter().enumerate() {
        let (group, lane) = (&mut groups[place / LANES], place % LANES);
        (group.i[lane], group.j[lane]) = (anchor.i as i32, anchor.j as i32);
    }
    let (mut links, mut oldest) = (Vec::with_capacity(anchors.len()), 0);
    for row in anchors.chunk_by(|x, y| x.i == y.i) {
        interrupt::check_sometimes(row[0].i as usize);
        let last_of = |group: usize| anchors[anchors.len().min((group + 1) * LANES) - 1];
        while last_of(oldest).i + STEP_IN_A < row[0].i {
            oldest += 1;
        }
        let (start, weight) = (links.len(), pair.weight_in_a(row[0].i as usize));
        for &x in row {
            let (score, from) = best_before(x, &groups[..start.div_ceil(LANES)], oldest);
            links.push((score + weight, from));
        }
        for (place, link) in (start..).zip(&links[start..]) {
            groups[place / LANES].score[place % LANES] = link.0;
        }
    }
    links
}
