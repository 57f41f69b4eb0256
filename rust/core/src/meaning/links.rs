//! Links: one unit and one or two of the other text, which are closer than their topic explains.

use std::ops::Range;

use rayon::prelude::*;

use super::{Vector, dot, normalised};
use crate::interrupt;

/// Units that are closer than this repeat one another, and are not one another's rivals.
pub(super) const REPEAT: f32 = 0.95;
pub(super) const MARGIN: f32 = 0.02;
pub(super) const LENGTH_COST: f32 = 0.1;
pub(super) const JOINING_COST: f32 = 0.05;
/// A shorter unit is more easily close by chance, and gains less.
pub(super) const FULL_LENGTH: f32 = 100.0;
/// A link that loses more is no better than skipping a unit.
pub(super) const LEAST_GAIN: f32 = -0.1;

/// Some of a text's units, in order.
pub struct Units<'a> {
    /// Of unit length.
    pub vectors: &'a [Vector],
    pub lengths: &'a [f32],
    /// Among all the text's units.
    pub positions: &'a [usize],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// Positions.
    pub a: Range<usize>,
    pub b: Range<usize>,
    pub cosine: f32,
    pub gain: f32,
}

/// One unit, or two neighbours.
pub(super) struct End {
    pub members: Range<usize>,
    pub vector: Vector,
    pub length: f32,
}

impl Units<'_> {
    /// The single ones come first.
    pub(super) fn ends(&self) -> Vec<End> {
        let count = self.vectors.len();
        let pairs = (1..count).filter(|&at| self.positions[at - 1] + 1 == self.positions[at]);
        let end = |members: Range<usize>| {
            let weighed =
                |d: usize| members.clone().map(|at| self.lengths[at] * self.vectors[at][d]).sum();
            let (vector, length) =
                (std::array::from_fn(weighed), self.lengths[members.clone()].iter().sum());
            End { members, vector: normalised(vector), length }
        };
        (0..count).map(|at| at..at + 1).chain(pairs.map(|at| at - 1..at + 1)).map(end).collect()
    }

    /// For each unit, the first that it repeats, or itself.
    pub(super) fn originals(&self) -> Vec<usize> {
        let first = |(at, own)| {
            interrupt::check();
            self.vectors[..at].iter().position(|other| dot(own, other) > REPEAT).unwrap_or(at)
        };
        self.vectors.par_iter().enumerate().with_min_len(64).map(first).collect()
    }

    pub(super) fn positions_of(&self, end: &End) -> Range<usize> {
        self.positions[end.members.start]..self.positions[end.members.end - 1] + 1
    }
}

/// An end's closest units in the other text, best first: enough that two remain beside any link.
struct Rivals(Vec<(f32, usize)>);

impl Rivals {
    fn of(end: &End, others: &[Vector], originals: &[usize]) -> Self {
        interrupt::check();
        let mut best: Vec<(f32, usize)> = Vec::with_capacity(5);
        for (other, &original) in others.iter().zip(originals) {
            let cosine = dot(&end.vector, other);
            if best.len() < 4 || cosine > best[3].0 {
                let same = best.iter().position(|rival| rival.1 == original);
                let cosine = same.map_or(cosine, |at| best.remove(at).0.max(cosine));
                best.insert(best.partition_point(|rival| rival.0 >= cosine), (cosine, original));
                best.truncate(4);
            }
        }
        Self(best)
    }

    fn beside(&self, linked: &[usize]) -> impl Iterator<Item = f32> {
        self.0.iter().filter(|rival| !linked.contains(&rival.1)).take(2).map(|rival| rival.0)
    }
}

/// In the order of A. `floor` is the cosine that unrelated units have at most.
pub fn links(a: &Units, b: &Units, floor: f32) -> Vec<Link> {
    let (ours, theirs, our_originals, their_originals) =
        (a.ends(), b.ends(), a.originals(), b.originals());
    let rivals = |ends: &[End], others: &Units, originals: &[usize]| -> Vec<Rivals> {
        let ends = ends.par_iter().with_min_len(32);
        ends.map(|end| Rivals::of(end, others.vectors, originals)).collect()
    };
    let (our_rivals, their_rivals) =
        (rivals(&ours, b, &their_originals), rivals(&theirs, a, &our_originals));
    let from = |(x, x_rivals): (&End, &Rivals)| {
        interrupt::check();
        let fitting = if x.members.len() == 1 { theirs.len() } else { b.vectors.len() };
        let link = |(y, y_rivals): (&End, &Rivals)| {
            let cosine = dot(&x.vector, &y.vector);
            (cosine > floor + LEAST_GAIN).then_some(())?;
            let others = (x_rivals.beside(&their_originals[y.members.clone()]))
                .chain(y_rivals.beside(&our_originals[x.members.clone()]));
            let (sum, count) =
                others.fold((0.0, 0f32), |(sum, count), next| (sum + next, count + 1.0));
            let gain = gain(cosine, floor.max(sum / count.max(1.0)), x, y);
            (gain > LEAST_GAIN).then(|| Link {
                a: a.positions_of(x),
                b: b.positions_of(y),
                cosine,
                gain,
            })
        };
        theirs[..fitting].iter().zip(&their_rivals).filter_map(link).collect::<Vec<_>>()
    };
    let mut found: Vec<Link> =
        ours.par_iter().zip(&our_rivals).with_min_len(32).flat_map_iter(from).collect();
    found.sort_by_key(|link| (link.a.start, link.a.end, link.b.start, link.b.end));
    found
}

pub(super) fn gain(cosine: f32, background: f32, x: &End, y: &End) -> f32 {
    let joining = JOINING_COST * (x.members.len() + y.members.len() - 2) as f32;
    let gain =
        cosine - background - MARGIN - LENGTH_COST * (x.length / y.length).ln().abs() - joining;
    if gain > 0.0 { gain * (x.length.min(y.length) / FULL_LENGTH).min(1.0) } else { gain }
}
