//! The aligner's fast steps against plain, slow versions of them.

use std::collections::BTreeSet;

use super::pair::Pair;
use super::seeds::{self, Anchor};
use super::{Suspect, align, align_within, exact, links};
use crate::text::Analysed;

fn for_random_pairs(vocabulary: usize, test: impl Fn(&Pair)) {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..60 {
        let mut text = || -> Vec<String> {
            (0..random.usize(30..90)).map(|_| format!("{}x", random.usize(..vocabulary))).collect()
        };
        let (mut a, b) = (text(), text());
        a.splice(10..10, b[5..random.usize(5..30)].iter().cloned());
        let suspect = Suspect::new(Analysed::new(a.join(" ")), &[]);
        test(&Pair::new(&suspect, &Analysed::new(b.join(" ")).words, b.len()));
    }
}

fn near_pairs(length: usize) -> Vec<(usize, usize)> {
    (0..length).flat_map(|x| (x + 1..length.min(x + 5)).map(move |y| (x, y))).collect()
}

#[test]
fn anchors_are_the_shared_pairs_of_near_words() {
    for_random_pairs(40, |pair| {
        let mut expected = BTreeSet::new();
        for (i, k) in near_pairs(pair.a.len()) {
            let stems = (pair.a[i].stem, pair.a[k].stem);
            let in_b: Vec<_> = (near_pairs(pair.b.len()).into_iter())
                .flat_map(|(j, l)| [(j, l), (l, j)])
                .filter(|&(j, l)| (pair.b[j].stem, pair.b[l].stem) == stems)
                .collect();
            let heavy = pair.weight_in_a(i) + pair.weight_in_a(k) >= 0.5;
            if stems.0 != stems.1 && heavy && in_b.len() <= 6 {
                expected.extend(in_b.iter().flat_map(|&(j, l)| [(i, j), (k, l)]));
            }
        }
        let expected: Vec<_> =
            expected.into_iter().map(|(i, j)| Anchor { i: i as u32, j: j as u32 }).collect();
        assert_eq!(seeds::anchors(pair), expected);
    });
}

fn passed_on(y: &Anchor, score: f32, x: &Anchor) -> Option<f32> {
    let (di, dj) = (x.i as f32 - y.i as f32, x.j as f32 - y.j as f32);
    let is_near = (1.0..=12.0).contains(&di) && (1.0..=70.0).contains(&dj.abs());
    is_near.then(|| score - 0.1 * (di - 1.0) - 0.25 * (dj - di).abs().ln_1p())
}

#[test]
fn chain_scores_follow_the_recurrence() {
    for_random_pairs(60, |pair| {
        let anchors = seeds::anchors(pair);
        let mut expected: Vec<f32> = Vec::new();
        for x in &anchors {
            let passed = anchors.iter().zip(&expected).filter_map(|(y, &f)| passed_on(y, f, x));
            let best = passed.fold(0.0, f32::max);
            expected.push(best + pair.weight_in_a(x.i as usize));
        }
        for ((link, score), x) in links::link(pair, &anchors).iter().zip(&expected).zip(&anchors) {
            let passed = anchors.get(link.1 as usize).map_or(0.0, |y| {
                passed_on(y, expected[link.1 as usize], x).expect("a link is in reach")
            });
            assert!((link.0 - score).abs() < 1e-3);
            assert!((passed + pair.weight_in_a(x.i as usize) - score).abs() < 1e-3);
        }
    });
}

#[test]
fn exact_runs_cover_every_shared_twelve_words() {
    for_random_pairs(5, |pair| {
        let mut expected = BTreeSet::new();
        for i in 0..pair.a.len() - 11 {
            if (0..pair.b.len() - 11).any(|j| (0..12).all(|k| pair.same_word(i + k, j + k))) {
                expected.extend(i..i + 12);
            }
        }
        let found: BTreeSet<_> = exact::long_runs(pair).into_iter().flat_map(|run| run.a).collect();
        assert_eq!(found, expected);
        assert!(exact::may_share_run(pair) || expected.is_empty());
    });
}

#[test]
fn parts_that_hold_every_passage_give_what_the_whole_gives() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut sentences = |count| -> Vec<String> {
        let mut word = || format!("{:05}x", random.usize(..90_000));
        (0..count).map(|_| format!("É{}. ", [(); 15].map(|()| word()).join(" "))).collect()
    };
    let (mut a, b) = (sentences(200), sentences(200));
    for (to, from) in [(3, 150), (70, 20), (71, 21), (199, 158)] {
        a[to] = b[from].replacen("x", "x and", 2);
    }
    let byte = |sentence: usize| b[..sentence].concat().len();
    let parts = Analysed::in_parts(b.concat(), &[byte(10)..byte(30), byte(140)..byte(170)]);
    let (suspect, source) =
        (Suspect::new(Analysed::new(a.concat()), &[]), Analysed::new(b.concat()));
    let runs = [0..200, 1000..1300, 2900..suspect.length];
    let spans = |found: Vec<super::Passage>| found.into_iter().map(|p| p.span).collect::<Vec<_>>();
    let expected = spans(align(&suspect, &source));
    assert_eq!(expected.len(), 3);
    assert_eq!(spans(align_within(&suspect, Some(&runs), &parts, source.words.len())), expected);
}
