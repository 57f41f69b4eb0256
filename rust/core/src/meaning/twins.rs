//! The fast steps against plain, slow versions of them.

use std::collections::BTreeMap;

use super::chains::{best_ends, step};
use super::links::{End, LEAST_GAIN, gain};
use super::sketch::{closeness, distance, planes};
use super::*;

fn near(random: &mut fastrand::Rng, centre: &Vector, noise: f32) -> Vector {
    let mut normal = || (0..4).map(|_| random.f32() - 0.5).sum::<f32>() / 11.3;
    normalised(centre.map(|value| value + noise * normal()))
}

/// Two texts on one topic. The second has a repeat, and the first has four units of the second's.
fn for_random_texts(test: impl Fn(&Units, &Units)) {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let topic = near(&mut random, &[0.0; DIMENSIONS], 1.0);
        let [mut a, mut b] =
            [9, 12].map(|n| (0..n).map(|_| near(&mut random, &topic, 1.0)).collect::<Vec<_>>());
        b[10] = near(&mut random, &b[3], 0.1);
        for (to, from) in [(2, 3), (3, 4), (4, 6), (5, 5)] {
            a[to] = near(&mut random, &b[from], 0.4);
        }
        let lengths: Vec<f32> = (0..12).map(|_| 80.0 + 60.0 * random.f32()).collect();
        let positions = [0, 1, 2, 3, 4, 5, 6, 9, 10, 30, 31, 32];
        let units = |vectors| Units { vectors, lengths: &lengths, positions: &positions };
        test(&units(&a), &units(&b));
    }
}

#[test]
fn links_are_every_pair_that_beats_its_rivals() {
    for_random_texts(|a, b| {
        let two_best = |end: &End, others: &Units, linked: &End| {
            let (originals, mut best) = (others.originals(), BTreeMap::new());
            for (vector, original) in others.vectors.iter().zip(&originals) {
                if !originals[linked.members.clone()].contains(original) {
                    let own = best.entry(*original).or_insert(-1f32);
                    *own = own.max(end.vector.iter().zip(vector).map(|(x, y)| x * y).sum());
                }
            }
            let mut cosines: Vec<f32> = best.into_values().collect();
            cosines.sort_by(|x, y| y.total_cmp(x));
            cosines[0] + cosines[1]
        };
        let mut expected = BTreeMap::new();
        for x in &a.ends() {
            for y in b.ends().iter().filter(|y| x.members.len() + y.members.len() < 4) {
                let background = (two_best(x, b, y) + two_best(y, a, x)) / 4.0;
                let (from, to) = (a.positions_of(x), b.positions_of(y));
                let gain = gain(dot(&x.vector, &y.vector), background.max(0.35), x, y);
                expected.extend(
                    (gain > LEAST_GAIN).then_some(((from.start, from.end, to.start, to.end), gain)),
                );
            }
        }
        let found = links(a, b, 0.35);
        assert_eq!(found.len(), expected.len());
        for (link, (ends, gain)) in found.iter().zip(expected) {
            assert_eq!((link.a.start, link.a.end, link.b.start, link.b.end), ends);
            assert!((link.gain - gain).abs() < 1e-4);
        }
    });
}

#[test]
fn chains_follow_the_recurrence_and_find_the_reordered_copy() {
    for_random_texts(|a, b| {
        let (links, mut expected) = (links(a, b, 0.35), Vec::<f32>::new());
        for link in &links {
            let through =
                links.iter().zip(&expected).filter_map(|(y, score)| Some(score - step(y, link)?));
            expected.push(link.gain + through.fold(0.0, f32::max));
        }
        assert!(best_ends(&links).iter().map(|end| end.0).eq(expected));
        let [chain] = &chains(&links, 0.65)[..] else { panic!("one chain") };
        let taken: Vec<_> = chain.iter().map(|link| (link.a.start, link.b.start)).collect();
        assert_eq!(taken, [(2, 3), (3, 4), (4, 6), (5, 5)]);
    });
}

#[test]
fn a_sketch_keeps_the_cosine() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..50 {
        let x = near(&mut random, &[0.0; DIMENSIONS], 1.0);
        let y = near(&mut random, &x, round as f32 / 10.0);
        let [signs, large] = planes(&y);
        assert!((closeness(&x, &signs, &large) - dot(&x, &y)).abs() < 0.1);
        let differing = x.iter().zip(&y).filter(|(x, y)| (**x > 0.0) != (**y > 0.0));
        let weight = |x: f32| if x.abs() * 384f32.sqrt() > 0.98 { 3 } else { 1 };
        assert_eq!(distance(&planes(&x), &signs), differing.map(|(&x, _)| weight(x)).sum::<u32>());
    }
}
