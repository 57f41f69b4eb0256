//! Two texts, and how much each of their words says about reuse.

use std::cell::OnceCell;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::Piece;
use super::suspect::{NO_STEM, Suspect};
use crate::text::Word;

/// Stands in for the rest of the language, so that the words of two short texts can be rare.
const UNSEEN_WORDS: usize = 1000;
/// A stem weighs nothing at one word in e^3 (20), and fully at one in e^7 (1,100).
const COMMON: f32 = 3.0;
const RARE: f32 = 7.0;
/// Shorter words weigh less: most are function words, in any language. Marks don't count here,
/// or a Vietnamese stock phrase would weigh twice what it does in English.
const FULL_LENGTH: u8 = 5;

static SMALL_LOGS: LazyLock<Vec<f32>> =
    LazyLock::new(|| (0..4096).map(|n| (n as f32).ln()).collect());

#[inline]
fn ln(n: usize) -> f32 {
    SMALL_LOGS.get(n).copied().unwrap_or_else(|| (n as f32).ln())
}

pub struct Pair<'a> {
    pub suspect: &'a Suspect,
    pub a: &'a [Word],
    pub b: &'a [Word],
    /// B's words under A's stem ids.
    pub b_ids: Vec<u32>,
    counts_in_b: Vec<u32>,
    /// Counts of the stems that A lacks. Few pairs get far enough to need them.
    only_in_b: OnceCell<HashMap<u32, u32>>,
    /// Of the product of the whole texts' lengths. Chance matches grow with it.
    pub log_size: f32,
    log_total: f32,
    logs: &'static [f32],
}

impl<'a> Pair<'a> {
    /// `b` may be part of a source that has `source_words`.
    pub fn new(suspect: &'a Suspect, b: &'a [Word], source_words: usize) -> Self {
        let a = &suspect.analysed.words;
        let b_ids: Vec<u32> = b.iter().map(|word| suspect.id_of_stem.get(word.stem)).collect();
        let mut counts_in_b = vec![0; suspect.stem_counts.len() + 1];
        let absent = suspect.stem_counts.len();
        for &id in &b_ids {
            counts_in_b[absent.min(id as usize)] += 1;
        }
        let log_total = ln(suspect.length + b.len() + UNSEEN_WORDS);
        Self {
            suspect,
            a,
            b,
            b_ids,
            counts_in_b,
            only_in_b: OnceCell::new(),
            log_size: ln(suspect.length) + ln(source_words),
            log_total,
            logs: &SMALL_LOGS,
        }
    }

    #[inline]
    fn weight(&self, count: u32, word: &Word) -> f32 {
        let log = self.logs.get(count as usize).copied().unwrap_or_else(|| ln(count as usize));
        let rarity = (self.log_total - log - COMMON) * (RARE - COMMON).recip();
        let length =
            f32::from(word.letters.min(FULL_LENGTH) + 1) * f32::from(FULL_LENGTH + 1).recip();
        rarity.clamp(0.0, 1.0) * length
    }

    /// The weight of a word whose stem A holds.
    #[inline]
    pub fn shared_weight(&self, id: u32, word: &Word) -> f32 {
        self.weight(self.suspect.stem_counts[id as usize] + self.counts_in_b[id as usize], word)
    }

    #[inline]
    pub fn weight_in_a(&self, i: usize) -> f32 {
        match self.suspect.stem_ids[i] {
            NO_STEM => 0.0,
            id => self.shared_weight(id, &self.a[i]),
        }
    }

    fn weight_in_b(&self, j: usize) -> f32 {
        if self.b_ids[j] != NO_STEM {
            return self.shared_weight(self.b_ids[j], &self.b[j]);
        }
        let counts = self.only_in_b.get_or_init(|| {
            let mut counts = HashMap::default();
            for (word, _) in self.b.iter().zip(&self.b_ids).filter(|(_, id)| **id == NO_STEM) {
                *counts.entry(word.stem).or_default() += 1;
            }
            counts
        });
        self.weight(counts[&self.b[j].stem], &self.b[j])
    }

    pub fn same_word(&self, i: usize, j: usize) -> bool {
        self.a[i].hash == self.b[j].hash && self.suspect.can_match(i)
    }

    /// The run of identical words through (i, j), reaching at most `back` words before it.
    pub fn run_through(&self, i: usize, j: usize, back: usize) -> Piece {
        let room = (self.a.len() - i).min(self.b.len() - j);
        let after = (0..room).take_while(|k| self.same_word(i + k, j + k)).count();
        let before = (1..=back.min(i).min(j)).take_while(|k| self.same_word(i - k, j - k)).count();
        Piece { a: i - before..i + after, b: j - before..j + after }
    }

    /// The weighted Dice overlap of the stems on the two sides of a piece.
    pub fn overlap(&self, piece: &Piece) -> f32 {
        let mut unmatched: HashMap<u32, u32> = HashMap::default();
        let (mut shared, mut total) = (0.0, 0.0);
        for i in piece.a.clone() {
            total += self.weight_in_a(i);
            *unmatched.entry(self.suspect.stem_ids[i]).or_default() += 1;
        }
        for j in piece.b.clone() {
            let weight = self.weight_in_b(j);
            total += weight;
            if self.b_ids[j] != NO_STEM
                && let Some(left @ 1..) = unmatched.get_mut(&self.b_ids[j])
            {
                *left -= 1;
                shared += weight;
            }
        }
        if total > 0.0 { 2.0 * shared / total } else { 0.0 }
    }
}
