//! Sentences, cut more carefully than the aligner's breaks need to be.

use std::ops::Range;

use super::chars::{ends_sentence, is_line_end};
use super::{Analysed, Word};

/// Abbreviations that lead into what follows, whatever it is.
const LEADING: &[&str] = &[
    "approx", "capt", "cf", "col", "dr", "eq", "eqs", "fig", "figs", "gen", "gov", "lt", "mr",
    "mrs", "ms", "mt", "prof", "rep", "rev", "sen", "sgt", "st", "viz", "vs",
];
/// Abbreviations that can also end a sentence. They do only before a bare capital.
const AMBIGUOUS: &[&str] = &[
    "al", "apr", "art", "aug", "ca", "ch", "co", "corp", "dec", "ed", "eds", "etc", "feb", "inc",
    "jan", "jr", "ltd", "no", "nos", "nov", "oct", "pp", "ref", "sec", "sect", "sept", "sr", "tab",
    "vol",
];
/// A longer line is a paragraph and was not wrapped.
const LONGEST_WRAPPED_LINE: usize = 200;

/// The words of each sentence.
pub fn sentences(text: &Analysed) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut first = 0;
    for next in 1..=text.words.len() {
        let ends = text.words.get(next).is_none_or(|word| {
            word.after_break && is_boundary(&text.text, &text.words[first..next], word)
        });
        if ends {
            found.push(first..next);
            first = next;
        }
    }
    found
}

fn is_boundary(text: &str, sentence: &[Word], next: &Word) -> bool {
    let last = &sentence[sentence.len() - 1];
    let gap = &text[last.end as usize..next.start as usize];
    let line_ends = gap.replace("\r\n", "\n").matches(is_line_end).count();
    let starts = |word: &Word, test: fn(char) -> bool| text[word.bytes()].starts_with(test);
    if line_ends > 1 {
        return true;
    }
    if !gap.contains(ends_sentence) {
        return gap.contains(['•', '*']) || !is_wrapped(text, last, next);
    }
    // Some writers never capitalise. For the others, a small letter continues the sentence.
    if starts(next, char::is_lowercase) && starts(&sentence[0], char::is_uppercase) {
        return false;
    }
    if !gap.starts_with('.') {
        return true;
    }
    let word = text[last.bytes()].to_lowercase();
    let is_initial = last.letters == 1
        && starts(last, char::is_alphabetic)
        && !text[..last.start as usize].ends_with(['\'', '’']);
    if is_initial || LEADING.contains(&word.as_str()) {
        return false;
    }
    !AMBIGUOUS.contains(&word.as_str())
        || (starts(next, char::is_uppercase) && !gap.contains(['(', '[', ',', ';']))
}

/// Whether a line ended because it was full: it is not much shorter than the next.
fn is_wrapped(text: &str, last: &Word, next: &Word) -> bool {
    fn length(line: impl Iterator<Item = char>) -> usize {
        line.take_while(|&c| !is_line_end(c)).take(LONGEST_WRAPPED_LINE).count()
    }
    let before = length(text[..last.end as usize].chars().rev());
    let after = length(text[next.start as usize..].chars());
    before < LONGEST_WRAPPED_LINE && 5 * before >= 3 * after
}
