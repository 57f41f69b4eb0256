//! What a source has in common with the suspect beyond its passages, and with other sources.

use std::ops::Range;

use foldhash::HashSet;

use super::{Filter, Passage};
use crate::text::{Run, Word, WordSet, hash};

/// Wording is compared in runs of this many words.
const TRIPLE: usize = 3;
/// How far from a source's passages the suspect is compared with it. This keeps a book linear.
const REACH: usize = 1000;
const BINS: usize = 512;
const EMPTY: u16 = 0;
/// Two texts are near copies if they share this much of all their triples.
const NEAR_COPY: f32 = 0.4;

/// A MinHash of a text's triples: some bits of the lowest hash in each of some bins.
pub type Signature = [u16; BINS];

fn triples(words: &[Word]) -> impl Iterator<Item = u64> {
    hash::windows(words, TRIPLE, |word| word.hash)
}

/// The suspect's words at which a triple starts that the source has anywhere.
pub fn shared_triples(suspect: &[Word], source: &[Word], passages: &[Passage]) -> WordSet {
    let around = |words: &Range<usize>| {
        (words.start.saturating_sub(REACH) as u32, suspect.len().min(words.end + REACH) as u32)
    };
    let pieces = passages.iter().flat_map(|passage| &passage.pieces);
    let near = WordSet::new(pieces.map(|piece| around(&piece.words.a)).collect());
    let ours = || {
        let part =
            |&(first, end): &Run| (first..).zip(triples(&suspect[first as usize..end as usize]));
        near.runs().iter().flat_map(part)
    };
    let mut filter = Filter::for_size(near.count());
    ours().for_each(|(_, triple)| filter.insert(triple));
    let theirs: HashSet<u64> = triples(source).filter(|&triple| filter.may_hold(triple)).collect();
    let shared = ours().filter(|(_, triple)| theirs.contains(triple));
    WordSet::new(shared.map(|(at, _)| (at, at + 1)).collect())
}

pub fn signature(words: &[Word]) -> Signature {
    signature_of(triples(words))
}

/// Of a source's words outside its passages.
pub fn signature_of_rest(source: &[Word], passages: &[Passage]) -> Signature {
    let pieces = passages.iter().flat_map(|passage| &passage.pieces).map(|piece| &piece.words.b);
    let matched = WordSet::new(pieces.map(|b| (b.start as u32, b.end as u32)).collect());
    let rest = WordSet::new(vec![(0, source.len() as u32)]).without(&matched);
    let part = |&(first, end): &Run| triples(&source[first as usize..end as usize]);
    signature_of(rest.runs().iter().flat_map(part))
}

fn signature_of(triples: impl Iterator<Item = u64>) -> Signature {
    let mut lowest = [u64::MAX; BINS];
    for mixed in triples.map(|triple| hash::step(0, triple)) {
        let bin = &mut lowest[mixed as usize % BINS];
        *bin = mixed.min(*bin);
    }
    // The high bits of a lowest hash are zeros.
    lowest.map(|hash| if hash == u64::MAX { EMPTY } else { ((hash >> 8) as u16).max(1) })
}

/// An estimate of the triples that both texts have, over those that either has.
fn resemblance(x: &[u16], y: &[u16]) -> f32 {
    let (equal, used) = compare(x, y);
    f32::from(equal) / f32::from(used.max(1))
}

/// How many bins are equal, and how many are used.
fn compare(x: &[u16], y: &[u16]) -> (u16, u16) {
    let (mut used, mut equal) = (0u16, 0u16);
    for (&ours, &theirs) in x.iter().zip(y) {
        let is_used = ours | theirs != EMPTY;
        used += u16::from(is_used);
        equal += u16::from(is_used && ours == theirs);
    }
    (equal, used)
}

fn are_near_copies(x: &Signature, y: &Signature) -> bool {
    // Most are far apart, which the first bins show.
    let (equal, used) = compare(&x[..BINS / 8], &y[..BINS / 8]);
    (used < 16 || 8 * equal > used) && resemblance(x, y) >= NEAR_COPY
}

/// For each text with its length, the mean share of the others that it holds. The largest is left
/// out, since one partner in copying says nothing about the rest.
pub fn shares_of_others(texts: &[(Signature, usize)]) -> Vec<f32> {
    let share = |(ours, own): &(Signature, usize), (theirs, length): &(Signature, usize)| {
        let both = resemblance(ours, theirs);
        (both / (1.0 + both) * (own + length) as f32 / *length as f32).min(1.0)
    };
    let mean = |(place, text)| {
        let others = texts.iter().enumerate().filter(|&(other, _)| other != place);
        let shares = others.map(|(_, other)| share(text, other));
        let (sum, most) = shares.fold((0.0, 0f32), |(sum, most), own| (sum + own, most.max(own)));
        (sum - most) / texts.len().saturating_sub(2).max(1) as f32
    };
    texts.iter().enumerate().map(mean).collect()
}

/// For each text, the first of those that a chain of near copies connects it with.
pub fn near_copies(signatures: &[Signature]) -> Vec<usize> {
    let mut firsts: Vec<usize> = (0..signatures.len()).collect();
    let mut waiting: Vec<usize> = firsts.iter().rev().copied().collect();
    while let Some(first) = waiting.pop() {
        let mut reached = vec![first];
        while let Some(text) = reached.pop() {
            firsts[text] = first;
            let is_near =
                |other: &mut usize| are_near_copies(&signatures[text], &signatures[*other]);
            reached.extend(waiting.extract_if(.., is_near));
        }
    }
    firsts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::align::{Suspect, align};
    use crate::text::{Analysed, words};

    fn text(random: &mut fastrand::Rng, length: usize, vocabulary: usize) -> Vec<String> {
        (0..length).map(|_| format!("{:04}x", random.usize(..vocabulary))).collect()
    }

    #[test]
    fn shared_triples_agree_with_searching_for_each() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..30 {
            let copied = text(&mut random, 30, 9000);
            let ours = [text(&mut random, 200, 9), copied.clone()].concat();
            let theirs = [copied, text(&mut random, 200, 9)].concat();
            let suspect = Suspect::new(Analysed::new(ours.join(" ")), &[]);
            let source = Analysed::new(theirs.join(" "));
            let found =
                shared_triples(&suspect.analysed.words, &source.words, &align(&suspect, &source));
            let held =
                (0..).zip(ours.windows(3)).filter(|(_, x)| theirs.windows(3).any(|y| y == *x));
            assert_eq!(found, WordSet::new(held.map(|(at, _)| (at, at + 1)).collect()));
        }
    }

    #[test]
    fn shares_of_others_are_near_the_true_ones() {
        let mut random = fastrand::Rng::with_seed(6);
        let whole = text(&mut random, 2000, 9000);
        let mut texts = vec![whole.clone()];
        let essay = |part: &[String]| [part, &text(&mut random, 300, 9000)].concat();
        texts.extend(whole.chunks(100).map(essay));
        let sized = |text: &Vec<String>| (signature(&words(&text.join(" "))), text.len());
        let shares = shares_of_others(&texts.iter().map(sized).collect::<Vec<_>>());
        assert!((shares[0] - 0.25).abs() < 0.05 && shares[1..].iter().all(|&share| share < 0.01));
    }

    #[test]
    fn signatures_agree_with_the_share_of_triples_where_that_is_clear() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..200 {
            let (length, is_copy) = (random.usize(40..3000), random.bool());
            let shared = text(&mut random, length * if is_copy { 9 } else { 2 } / 10, 9000);
            let mut version = || {
                let own = text(&mut random, length - shared.len(), 9000);
                signature(&words(&[shared.clone(), own].concat().join(" ")))
            };
            let stranger = signature(&words("one two three four"));
            assert_eq!(
                near_copies(&[version(), stranger, version()]),
                [0, 1, 2 - 2 * is_copy as usize]
            );
        }
    }
}
