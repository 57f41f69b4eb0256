//! Finds the words of a text: maximal runs of letters, digits and marks.

use crate::interrupt;
use std::ops::Range;

use foldhash::HashMap;

use super::chars::{Role, ends_sentence, is_line_end, line_wrap, role};
use super::word::{STEM_LETTERS, Word};
use super::{Analysis, hash, spaced_out, unspaced};

pub fn has_words(text: &str) -> bool {
    text.chars().any(|c| matches!(role(c), Role::Letter | Role::Unspaced))
}

pub fn words(text: &str) -> Vec<Word> {
    words_under(text, Analysis::Current)
}

pub fn words_under(text: &str, analysis: Analysis) -> Vec<Word> {
    let words = Vec::with_capacity(text.len() / 5);
    let mut tokenizer = Tokenizer { text, analysis, words, known: HashMap::default() };
    let bytes = text.as_bytes();
    let (mut at, mut previous_end) = (0, 0);
    while let Some(&byte) = bytes.get(at) {
        let role = if byte.is_ascii_alphanumeric() {
            Role::Letter
        } else if byte.is_ascii() {
            at += 1;
            continue;
        } else {
            role(char_at(text, at))
        };
        if !matches!(role, Role::Letter | Role::Unspaced) {
            at += char_at(text, at).len_utf8();
            continue;
        }
        let after_break = previous_end == 0 || is_break(text, previous_end..at);
        at = match role {
            Role::Letter => tokenizer.spaced_word(at, after_break),
            _ => tokenizer.unspaced_run(at, after_break),
        };
        previous_end = at;
        interrupt::check_sometimes(tokenizer.words.len());
        at += usize::from(bytes.get(at) == Some(&b' '));
    }
    if analysis == Analysis::Current {
        spaced_out::join(text, &mut tokenizer.words);
    }
    tokenizer.words
}

struct Tokenizer<'a> {
    text: &'a str,
    analysis: Analysis,
    words: Vec<Word>,
    /// Folding is slow and words repeat.
    known: HashMap<&'a str, Word>,
}

impl Tokenizer<'_> {
    #[inline]
    fn spaced_word(&mut self, start: usize, after_break: bool) -> usize {
        let word = ascii_word(self.text.as_bytes(), start, after_break);
        let ascii_end = word.end as usize;
        let end = match self.text.as_bytes().get(ascii_end) {
            Some(b'-' | 0x80..) => word_end(self.text, ascii_end),
            _ => ascii_end,
        };
        if end == ascii_end {
            self.words.push(word);
        } else {
            self.push(start..end, after_break);
        }
        end
    }

    fn unspaced_run(&mut self, start: usize, after_break: bool) -> usize {
        let mut end = start;
        for bytes in unspaced::words_of_run(self.text, start, self.analysis) {
            end = bytes.end;
            self.push(bytes.clone(), after_break && bytes.start == start);
        }
        end
    }

    fn push(&mut self, bytes: Range<usize>, after_break: bool) {
        let text = self.text;
        interrupt::check();
        let known = self.known.entry(&text[bytes.clone()]);
        let word =
            *known.or_insert_with(|| Word::at(text, bytes.clone(), after_break, self.analysis));
        self.words.push(Word {
            start: bytes.start as u32,
            end: bytes.end as u32,
            after_break,
            ..word
        });
    }
}

fn char_at(text: &str, at: usize) -> char {
    text[at..].chars().next().unwrap_or(' ')
}

/// The run of ASCII letters and digits at `start`, read eight bytes at a time.
#[inline]
fn ascii_word(bytes: &[u8], start: usize, after_break: bool) -> Word {
    let (first, mut taken) = alphanumeric_prefix(bytes, start);
    let (mut state, mut end) = (hash::step(0, first), start + taken);
    while taken == 8 {
        let chunk;
        (chunk, taken) = alphanumeric_prefix(bytes, end);
        if taken > 0 {
            state = hash::step(state, chunk);
        }
        end += taken;
    }
    let length = (end - start).min(255) as u8;
    Word {
        hash: state,
        stem: hash::step(0, first & ((1 << (8 * STEM_LETTERS)) - 1)) as u32,
        start: start as u32,
        end: end as u32,
        length,
        letters: length,
        korean: false,
        after_break,
    }
}

/// Up to eight leading ASCII letters and digits, in lower case, and how many there are.
#[inline]
fn alphanumeric_prefix(bytes: &[u8], at: usize) -> (u64, usize) {
    const EACH: u64 = 0x0101_0101_0101_0101;
    const HIGH: u64 = 0x80 * EACH;
    let rest = &bytes[at..];
    let chunk = match rest.first_chunk() {
        Some(&whole) => u64::from_le_bytes(whole),
        None => rest.iter().rev().fold(0, |chunk, &byte| chunk << 8 | u64::from(byte)),
    };
    // On 7-bit bytes these sums set a byte's high bit by comparison and never carry.
    let within = |seven_bits: u64, low: u8, high: u8| {
        (seven_bits + (0x80 - u64::from(low)) * EACH)
            & !(seven_bits + (0x7F - u64::from(high)) * EACH)
    };
    let lower = chunk | (0x20 * EACH);
    let wanted = (within(lower & !HIGH, b'a', b'z') | within(chunk & !HIGH, b'0', b'9')) & !chunk;
    let count = (!wanted & HIGH).trailing_zeros() / 8;
    (lower & u64::MAX.checked_shr(64 - 8 * count).unwrap_or(0), count as usize)
}

/// Where the word that has reached `from` ends.
fn word_end(text: &str, from: usize) -> usize {
    let (mut end, mut at) = (from, from);
    while let Some(c) = text[at..].chars().next() {
        if let Some(next_line) = continues_on_next_line(text, end, at) {
            at = next_line;
            continue;
        }
        at += c.len_utf8();
        match role(c) {
            Role::Letter | Role::Mark => end = at,
            Role::Invisible => {}
            Role::Unspaced | Role::Separator => break,
        }
    }
    end
}

/// If a hyphen at `at` splits a word between two lines, where the word goes on.
fn continues_on_next_line(text: &str, word_end: usize, at: usize) -> Option<usize> {
    let rest = text[at..].strip_prefix(['-', '\u{AD}', '\u{2010}'])?;
    let next = text.len() - rest.len() + line_wrap(rest)?;
    (text[..word_end].ends_with(char::is_alphabetic) && char_at(text, next).is_lowercase())
        .then_some(next)
}

#[inline]
fn is_break(text: &str, gap: Range<usize>) -> bool {
    !matches!(text.as_bytes()[gap.clone()], [b' '] | [b',', b' ']) && is_break_in(text, gap)
}

fn is_break_in(text: &str, gap: Range<usize>) -> bool {
    let (mut line_ends, mut stop, mut previous) = (0, false, ' ');
    for c in text[gap.clone()].chars() {
        line_ends += usize::from(is_line_end(c) && (previous, c) != ('\r', '\n'));
        match c {
            // An ASCII stop needs a space after it, or it is part of a number or an address.
            '.' | '!' | '?' => stop = true,
            _ if stop && c.is_whitespace() => return true,
            _ if !c.is_ascii() && ends_sentence(c) => return true,
            _ => {}
        }
        previous = c;
    }
    line_ends > 1 || (line_ends == 1 && !char_at(text, gap.end).is_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ascii_shortcut_agrees_with_the_general_rule() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..random.usize(..60))
                .map(|_| match random.u8(..8) {
                    0 => random.char('\0'..='\x7F'),
                    _ => random.alphanumeric(),
                })
                .filter(|&c| c != '-')
                .collect();
            let found = words(&text);
            let spelled: Vec<_> = found.iter().map(|word| &text[word.bytes()]).collect();
            let runs = text.split(|c: char| !c.is_ascii_alphanumeric());
            assert_eq!(spelled, runs.filter(|run| !run.is_empty()).collect::<Vec<_>>());
            for word in found {
                assert_eq!(
                    word,
                    Word::at(&text, word.bytes(), word.after_break, Analysis::Current)
                );
            }
        }
    }
}
