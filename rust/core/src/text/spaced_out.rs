//! Words that were typed with a space after e v e r y   l e t t e r.

use std::ops::Range;

use super::{Analysis, Word};

/// Fewer letters in a row may be initials, labels or variables.
const FEWEST_LETTERS: usize = 12;
/// Longer groups are no words.
const MOST_LETTERS_IN_A_WORD: usize = 14;

/// Joins such letters into their words, where wider gaps show the words' ends.
pub fn join(text: &str, words: &mut Vec<Word>) {
    let is_letter = |word: &Word| {
        word.letters == 1 && word.length < 4 && text[word.bytes()].starts_with(char::is_alphabetic)
    };
    let gap = |x: &Word, y: &Word| &text[x.end as usize..y.start as usize];
    let mut joined: Vec<(Range<usize>, Vec<Word>)> = Vec::new();
    // Any long run has one of these places in it.
    let mut at = 0;
    while let Some(word) = words.get(at) {
        if !is_letter(word) {
            at += FEWEST_LETTERS;
            continue;
        }
        let start = at - words[..at].iter().rev().take_while(|word| is_letter(word)).count();
        let end = at + words[at..].iter().take_while(|word| is_letter(word)).count();
        at = end + 1;
        let run = &words[start..end];
        let is_wide = |pair: &[Word]| gap(&pair[0], &pair[1]).chars().filter(is_blank).count() > 1;
        if run.len() < FEWEST_LETTERS || !run.windows(2).any(is_wide) {
            continue;
        }
        let groups: Vec<_> =
            run.chunk_by(|x, y| gap(x, y).chars().map(|c| is_blank(&c)).eq([true])).collect();
        if (2..=MOST_LETTERS_IN_A_WORD).contains(&(run.len() / groups.len())) {
            let whole = |letters: &&[Word]| {
                let bytes = letters[0].start as usize..letters[letters.len() - 1].end as usize;
                Word::at(text, bytes, letters[0].after_break, Analysis::Current)
            };
            joined.push((start..end, groups.iter().map(whole).collect()));
        }
    }
    if joined.is_empty() {
        return;
    }
    let (mut all, mut reached) = (Vec::with_capacity(words.len()), 0);
    for (run, whole) in joined {
        all.extend(words[reached..run.start].iter().chain(&whole));
        reached = run.end;
    }
    all.extend(&words[reached..]);
    *words = all;
}

fn is_blank(c: &char) -> bool {
    c.is_whitespace() && !super::chars::is_line_end(*c) && *c != '\t'
}
