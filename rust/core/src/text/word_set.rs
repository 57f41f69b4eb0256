//! A set of a text's words, as runs of positions. Its cost follows the runs and not the text.

/// The first and the end position.
pub type Run = (u32, u32);

/// The runs are in order, and neither empty nor touching.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WordSet(Vec<Run>);

impl WordSet {
    pub fn new(mut runs: Vec<Run>) -> Self {
        runs.retain(|(first, end)| first < end);
        runs.sort();
        runs.dedup_by(|next, kept| {
            let joins = next.0 <= kept.1;
            if joins {
                kept.1 = kept.1.max(next.1);
            }
            joins
        });
        Self(runs)
    }

    pub fn runs(&self) -> &[Run] {
        &self.0
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|(first, end)| (end - first) as usize).sum()
    }

    pub fn contains(&self, position: u32) -> bool {
        self.overlapping((position, position + 1)).next().is_some()
    }

    /// The words that are in at least so many of the sets, which is one or more.
    pub fn held_by<'a>(sets: impl Iterator<Item = &'a Self>, least: usize) -> Self {
        let runs = sets.flat_map(|set| &set.0);
        let mut steps: Vec<_> = runs.flat_map(|&(first, end)| [(first, 1), (end, -1)]).collect();
        steps.sort_unstable();
        let (mut holders, mut held) = (0, Vec::new());
        for pair in steps.windows(2) {
            holders += pair[0].1;
            held.extend((holders >= least as isize).then_some((pair[0].0, pair[1].0)));
        }
        Self::new(held)
    }

    fn overlapping(&self, (first, end): Run) -> impl Iterator<Item = Run> {
        let rest = &self.0[self.0.partition_point(|run| run.1 <= first)..];
        rest.iter().copied().take_while(move |run| run.0 < end)
    }

    pub fn and(&self, other: &Self) -> Self {
        let (few, many) = if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        let within =
            |&own: &Run| many.overlapping(own).map(move |run| (run.0.max(own.0), run.1.min(own.1)));
        Self(few.0.iter().flat_map(within).collect())
    }

    pub fn or(&self, other: &Self) -> Self {
        Self::new([&self.0[..], &other.0].concat())
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut left = Vec::new();
        for &(mut first, end) in &self.0 {
            for taken in other.overlapping((first, end)) {
                left.extend((first < taken.0).then_some((first, taken.0)));
                first = taken.1;
            }
            left.extend((first < end).then_some((first, end)));
        }
        Self(left)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn agrees_with_a_set_of_positions() {
        let mut random = fastrand::Rng::with_seed(9);
        let positions = |runs: &[Run]| runs.iter().flat_map(|run| run.0..run.1).collect();
        let set = |all: BTreeSet<u32>| WordSet::new(all.iter().map(|&at| (at, at + 1)).collect());
        for _ in 0..2000 {
            let mut runs = || -> Vec<Run> {
                let firsts: Vec<_> = (0..random.usize(..7)).map(|_| random.u32(..40)).collect();
                firsts.into_iter().map(|first| (first, first + random.u32(..9))).collect()
            };
            let (x, y) = (runs(), runs());
            let (plain_x, plain_y): (BTreeSet<u32>, BTreeSet<u32>) = (positions(&x), positions(&y));
            let (x, y) = (WordSet::new(x), WordSet::new(y));
            assert_eq!((positions(x.runs()), x.count()), (plain_x.clone(), plain_x.len()));
            assert_eq!(x.and(&y), set(&plain_x & &plain_y));
            assert_eq!(WordSet::held_by([&x, &y].into_iter(), 2), set(&plain_x & &plain_y));
            assert_eq!(WordSet::held_by([&x, &y, &x].into_iter(), 2), x);
            assert!((0..50).all(|at| x.contains(at) == plain_x.contains(&at)));
            assert_eq!(x.or(&y), set(&plain_x | &plain_y));
            assert_eq!(x.without(&y), set(&plain_x - &plain_y));
        }
    }
}
