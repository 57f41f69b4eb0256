//! The runs of words that most authors of a set have, such as a cover page or a prompt.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::interrupt;
use crate::text::{Word, hash, words};

const GRAM: usize = 5;
/// What over half of the authors have is all but sure to be in a sixth of this many.
const SAMPLE: usize = 32;

/// Words of one text, and how many authors have the middling one of them.
#[derive(Debug, PartialEq, Eq)]
pub struct Common {
    pub words: Range<usize>,
    pub words_after: usize,
    pub holders: usize,
}

fn grams(text: &str) -> Vec<u64> {
    interrupt::check();
    hash::windows(&words(text), GRAM, |word: &Word| word.hash).collect()
}

/// For each author's texts in turn, the runs that at least `least` authors have. That must be over
/// half, and the authors' order must be as good as random.
pub fn common_runs(authors: &[Vec<&str>], least: usize) -> Vec<Vec<Common>> {
    let distinct =
        |texts: &Vec<&str>| texts.iter().flat_map(|text| grams(text)).collect::<HashSet<u64>>();
    let sample: Vec<_> = authors.par_iter().take(SAMPLE).map(distinct).collect();
    let mut holders: HashMap<u64, usize> = HashMap::default();
    sample.iter().flatten().for_each(|&gram| *holders.entry(gram).or_default() += 1);
    holders.retain(|_, count| 6 * std::mem::take(count) > sample.len());
    if holders.is_empty() {
        return authors.iter().flatten().map(|_| Vec::new()).collect();
    }
    let candidates = |text: &&str| -> (usize, Vec<(usize, u64)>) {
        let all = grams(text).into_iter().enumerate();
        (all.len() + GRAM - 1, all.filter(|(_, gram)| holders.contains_key(gram)).collect())
    };
    let held: Vec<Vec<_>> =
        authors.par_iter().map(|texts| texts.iter().map(candidates).collect()).collect();
    for texts in &held {
        let own = texts.iter().flat_map(|(_, own)| own);
        for gram in own.map(|&(_, gram)| gram).collect::<HashSet<_>>() {
            holders.entry(gram).and_modify(|count| *count += 1);
        }
    }
    let runs = |(length, own): (usize, Vec<(usize, u64)>)| {
        let counted = own.into_iter().map(|(at, gram)| (at, holders[&gram]));
        let mut counted: Vec<_> = counted.filter(|&(_, count)| count >= least).collect();
        let run = |run: &mut [(usize, usize)]| {
            let words = run[0].0..run[run.len() - 1].0 + GRAM;
            run.sort_unstable_by_key(|&(_, count)| count);
            Common { words_after: length - words.end, words, holders: run[run.len() / 2].1 }
        };
        counted.chunk_by_mut(|x, y| y.0 <= x.0 + GRAM).map(run).collect()
    };
    held.into_par_iter().flatten_iter().map(runs).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_searching_every_text_for_every_run() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut text = |length| -> String {
            (0..length).map(|_| format!("w{:02} ", random.usize(..50))).collect()
        };
        let parts = [text(20), text(9), text(30)];
        let chosen =
            |n: usize, part: usize| if !n.is_multiple_of(part + 2) { &parts[part][..] } else { "" };
        let texts: Vec<String> =
            (0..81).map(|n| (0..3).map(|part| text(7) + chosen(n, part)).collect()).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let authors: Vec<Vec<&str>> =
            texts[..60].chunks(1).chain(texts[60..].chunks(7)).map(Vec::from).collect();
        for (text, runs) in texts.iter().zip(common_runs(&authors, 35)) {
            let own: Vec<&str> = text.split_whitespace().collect();
            let mut expected = vec![false; own.len()];
            for (at, gram) in own.windows(GRAM).enumerate() {
                let gram = gram.join(" ") + " ";
                let has = |other: &&Vec<&str>| other.iter().any(|text| text.contains(&gram));
                if authors.iter().filter(has).count() >= 35 {
                    expected[at..at + GRAM].fill(true);
                }
            }
            let found = (0..own.len()).map(|at| runs.iter().any(|run| run.words.contains(&at)));
            assert_eq!(found.collect::<Vec<_>>(), expected);
        }
    }
}
