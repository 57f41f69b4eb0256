//! A quick test of whether a block of a source is worth aligning the whole source for.

use std::ops::Range;
use std::sync::OnceLock;

use super::pair::Pair;
use super::{Suspect, chains, exact, seeds};
use crate::text::Word;

/// A long suspect is tested one window at a time, so that a test's cost doesn't grow with it.
const WINDOW: usize = 2000;
/// How far from the retrieved words their passage may reach.
const MARGIN: usize = 200;
/// An excerpt's weights differ from the whole's, so it need only reach this share of the score.
const LENIENCE: f32 = 0.8;

pub struct Screen<'a> {
    suspect: &'a Suspect,
    windows: Vec<OnceLock<Suspect>>,
}

impl<'a> Screen<'a> {
    pub fn new(suspect: &'a Suspect) -> Self {
        let count = suspect.analysed.words.len().div_ceil(WINDOW);
        Self { suspect, windows: (0..count).map(|_| OnceLock::new()).collect() }
    }

    /// Whether `block` may share a passage with the suspect near some of its words, which are
    /// sorted. `source_words` is the length of the whole source.
    pub fn passes(&self, near: &[usize], block: &[Word], source_words: usize) -> bool {
        let length = self.suspect.analysed.words.len();
        let whole_pair = self.windows.len() <= 2 && block.len() == source_words;
        let needed = chains::needed(length, source_words) * if whole_pair { 1.0 } else { LENIENCE };
        let test = |suspect: &Suspect, offset: usize, near: &[usize]| {
            let region: Range<usize> =
                (near[0] - offset).saturating_sub(MARGIN)..near[near.len() - 1] - offset + MARGIN;
            let pair = Pair::new(suspect, block);
            exact::may_share_run(&pair)
                || !chains::convincing(&pair, &seeds::anchors(&pair, region), needed).is_empty()
        };
        if self.windows.len() <= 2 {
            return test(self.suspect, 0, near);
        }
        near.chunk_by(|x, y| x / WINDOW == y / WINDOW).any(|near| {
            let number = near[0] / WINDOW;
            let words = (number * WINDOW).saturating_sub(MARGIN)
                ..length.min((number + 1) * WINDOW + MARGIN);
            let window = self.windows[number].get_or_init(|| self.suspect.excerpt(words.clone()));
            test(window, words.start, near)
        })
    }
}
