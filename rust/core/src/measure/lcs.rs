//! The length of the longest common subsequence, 64 terms to a machine word (Hyyrö, 2004).
//!
//! The first text is taken one strip at a time, and the carries between strips are kept for each
//! term of the second. Memory is then linear, however many distinct terms there are.

use crate::interrupt;
use foldhash::HashMap;

/// Machine words in one strip of a long text.
const STRIP: usize = 8;
pub const LANES: usize = 8;

pub fn length(a: &[u64], b: &[u64]) -> usize {
    interrupt::check();
    let numbering = Numbering::of([b]);
    let mut matcher = Matcher::new(&numbering);
    let a = numbering.known(a);
    // Terms that the other text lacks can't be in the subsequence.
    let mut in_a = vec![false; numbering.len()];
    a.iter().for_each(|&term| in_a[term as usize] = true);
    let mut b = numbering.known(b);
    b.retain(|&term| in_a[term as usize]);
    let mut length = 0;
    matcher.lengths(&[a], &[b], |_, _, found| length = found);
    length
}

/// Small numbers for terms, so that tables can be arrays.
pub struct Numbering(HashMap<u64, u32>);

impl Numbering {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a [u64]>) -> Self {
        let mut numbers = HashMap::default();
        for &term in texts.into_iter().flatten() {
            let next = numbers.len() as u32;
            numbers.entry(term).or_insert(next);
        }
        Self(numbers)
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    /// The numbers of the terms that have one.
    pub fn known(&self, terms: &[u64]) -> Vec<u32> {
        terms.iter().filter_map(|term| self.0.get(term).copied()).collect()
    }
}

/// Tables of where each term stands in a strip. They are all zero between calls.
pub struct Matcher {
    terms: usize,
    narrow: Vec<[u64; LANES]>,
    wide: Vec<[u64; STRIP]>,
}

impl Matcher {
    pub fn new(numbering: &Numbering) -> Self {
        Self { terms: numbering.len(), narrow: Vec::new(), wide: Vec::new() }
    }

    /// Reports the length for each of up to `LANES` texts and each of the others, by their places.
    /// Short texts go side by side, in what the compiler makes vector instructions.
    pub fn lengths(
        &mut self,
        texts: &[Vec<u32>],
        others: &[Vec<u32>],
        mut report: impl FnMut(usize, usize, usize),
    ) {
        let is_short = |lane: &usize| texts[*lane].len() <= 64;
        let (short, long): (Vec<_>, Vec<_>) = (0..texts.len()).partition(is_short);
        for lane in long {
            for (place, b) in others.iter().enumerate() {
                report(lane, place, self.long(&texts[lane], b));
            }
        }
        if short.is_empty() {
            return;
        }
        self.narrow.resize(self.terms, [0; LANES]);
        for &lane in &short {
            (0..)
                .zip(&texts[lane])
                .for_each(|(bit, &term)| self.narrow[term as usize][lane] |= 1 << bit);
        }
        for (place, b) in others.iter().enumerate() {
            let mut unmatched = [u64::MAX; LANES];
            for &term in b {
                for (word, mask) in unmatched.iter_mut().zip(&self.narrow[term as usize]) {
                    *word = word.wrapping_add(*word & mask) | (*word & !mask);
                }
            }
            short
                .iter()
                .for_each(|&lane| report(lane, place, unmatched[lane].count_zeros() as usize));
        }
        short
            .iter()
            .flat_map(|&lane| &texts[lane])
            .for_each(|&term| self.narrow[term as usize] = [0; LANES]);
    }

    fn long(&mut self, a: &[u32], b: &[u32]) -> usize {
        self.wide.resize(self.terms, [0; STRIP]);
        let mut carries = vec![false; b.len()];
        let mut length = 0;
        for strip in a.chunks(64 * STRIP) {
            interrupt::check();
            for (bit, &term) in strip.iter().enumerate() {
                self.wide[term as usize][bit / 64] |= 1 << (bit % 64);
            }
            let mut unmatched = [u64::MAX; STRIP];
            for (&term, carry) in b.iter().zip(&mut carries) {
                for (word, mask) in unmatched.iter_mut().zip(&self.wide[term as usize]) {
                    let (sum, first) = word.overflowing_add(*word & mask);
                    let (sum, second) = sum.overflowing_add(u64::from(*carry));
                    (*word, *carry) = (sum | (*word & !mask), first | second);
                }
            }
            length += unmatched.iter().map(|word| word.count_zeros() as usize).sum::<usize>();
            strip.iter().for_each(|&term| self.wide[term as usize] = [0; STRIP]);
        }
        length
    }
}
