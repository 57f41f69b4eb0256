//! Sentences, joined and cut to the lengths at which the model does well.
//!
//! An archive's sketches are counted in these, so the rules are part of its format.

use std::ops::Range;

use crate::text::{Analysed, is_mark, sentences};

const SHORTEST: usize = 40;
const LONGEST: usize = 400;

/// In characters, of which a Chinese, Japanese or Korean one counts three.
pub fn unit_length(text: &str) -> usize {
    let is_dense = |c: char| matches!(c, '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}');
    let of_word =
        |word: &str| 1 + word.chars().map(|c| if is_dense(c) { 3 } else { 1 }).sum::<usize>();
    text.split_whitespace().map(of_word).sum()
}

/// Of the characters that are not white space.
pub fn letter_share(text: &str) -> f32 {
    let shown = || text.chars().filter(|c| !c.is_whitespace());
    shown().filter(|&c| c.is_alphabetic() || is_mark(c)).count() as f32 / shown().count() as f32
}

/// The words of each unit. A short sentence joins the next, or at a paragraph's end the one before.
pub fn units(text: &Analysed) -> Vec<Range<usize>> {
    let length = |words: Range<usize>| unit_length(&text.text[text.bytes(words)]);
    let starts_paragraph = |at: usize| match (at.checked_sub(1), text.words.get(at)) {
        (Some(before), Some(word)) => {
            let gap = &text.text[text.words[before].end as usize..word.start as usize];
            gap.matches('\n').count() > 1
        }
        _ => true,
    };
    let (mut joined, mut first) = (Vec::<Range<usize>>::new(), 0);
    for Range { end, .. } in sentences(text) {
        let is_short = length(first..end) < SHORTEST;
        match joined.last_mut() {
            Some(last) if is_short && starts_paragraph(end) && !starts_paragraph(first) => {
                last.end = end
            }
            _ if is_short && end < text.words.len() => continue,
            _ => joined.push(first..end),
        }
        first = end;
    }
    let evenly = |words: Range<usize>| {
        let parts = length(words.clone()).div_ceil(LONGEST).min(words.len());
        let cut = move |part: usize| words.start + part * words.len() / parts;
        (0..parts).map(move |part| cut(part)..cut(part + 1))
    };
    joined.into_iter().flat_map(evenly).collect()
}

/// As the model should read it: on one line, and with no word broken.
pub fn unit_text(text: &Analysed, words: Range<usize>) -> String {
    let whole = text.punctuated_bytes(words.clone());
    let (mut joined, mut reached) = (String::with_capacity(whole.len()), whole.start);
    for word in &text.words[words] {
        let spelled = &text.text[word.bytes()];
        if !spelled.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            joined.push_str(&text.text[reached..word.start as usize]);
            joined.push_str(&plain_word(spelled));
            reached = word.end as usize;
        }
    }
    joined.push_str(&text.text[reached..whole.end]);
    joined.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Without the line-end hyphens, spaces and invisible characters that a word can hold.
fn plain_word(spelled: &str) -> String {
    spelled.chars().filter(|&c| c.is_alphanumeric() || is_mark(c)).collect()
}
