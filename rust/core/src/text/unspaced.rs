//! Words in Chinese, Japanese, Thai and the other scripts without spaces, by ICU's dictionaries.

use crate::interrupt;
use std::ops::Range;

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::props::Script;
use icu_segmenter::WordSegmenter;

use super::chars::{Role, line_wrap, role, script};
use super::{Analysis, variants};

/// The segmenter can take quadratic time, so it sees this many letters at once.
const WINDOW: usize = 200;

/// A letter with its marks: where it is in the original and in the cleaned run.
struct Letter {
    original: Range<usize>,
    cleaned_start: usize,
}

/// Cuts the run of unspaced letters at `start` into words.
pub fn words_of_run(text: &str, start: usize, analysis: Analysis) -> Vec<Range<usize>> {
    let (cleaned, letters) = clean_run(text, start, analysis);
    let segmenter = WordSegmenter::new_dictionary(Default::default());
    let mut words = Vec::new();
    let mut first = 0;
    while first < letters.len() {
        interrupt::check();
        let window_end = letters.len().min(first + WINDOW);
        let from = letters[first].cleaned_start;
        let to = letters.get(window_end).map_or(cleaned.len(), |letter| letter.cleaned_start);
        // Words near a window's end may be cut short, so the next window starts before them.
        let trusted = if window_end == letters.len() { window_end } else { first + WINDOW * 3 / 4 };
        for boundary in segmenter.segment_str(&cleaned[from..to]) {
            let next = letters.partition_point(|letter| letter.cleaned_start < from + boundary);
            if next > first && first < trusted {
                words.push(letters[first].original.start..letters[next - 1].original.end);
                first = next;
            }
        }
    }
    words
}

/// The run as the dictionaries spell it: composed, with no invisible characters or line wraps.
fn clean_run(text: &str, start: usize, analysis: Analysis) -> (String, Vec<Letter>) {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut at = start;
    while let Some(c) = text[at..].chars().next() {
        let next = at + c.len_utf8();
        match (role(c), spans.last_mut()) {
            (Role::Unspaced, _) => spans.push(at..next),
            (Role::Mark, Some(letter)) => letter.end = next,
            (Role::Invisible, _) => {}
            _ => match line_wrap(&text[at..]).or_else(|| idle_spaces(text, at, analysis)) {
                Some(wrap) if text[at + wrap..].starts_with(|c| role(c) == Role::Unspaced) => {
                    at += wrap;
                    continue;
                }
                _ => break,
            },
        }
        at = next;
    }
    let nfkc = ComposingNormalizerBorrowed::new_nfkc();
    // The dictionary must cut traditional Chinese as it cuts simplified. Japanese keeps its forms.
    let is_chinese = analysis == Analysis::Current && !text[start..at].contains(is_kana);
    let spelled = |c| if is_chinese { variants::simplified(c) } else { c };
    let mut cleaned = String::new();
    let mut letters = Vec::with_capacity(spans.len());
    for original in spans {
        interrupt::check_sometimes(letters.len());
        let cleaned_start = cleaned.len();
        let visible = text[original.clone()].chars().filter(|&c| role(c) != Role::Invisible);
        cleaned.extend(nfkc.normalize_iter(visible).map(spelled));
        // NFKC splits the Thai and Lao vowel AM, which the dictionaries keep whole.
        for (split, whole) in [("\u{E4D}\u{E32}", 'ำ'), ("\u{ECD}\u{EB2}", 'ຳ')] {
            if let Some(before) = cleaned.strip_suffix(split) {
                cleaned.truncate(before.len());
                cleaned.push(whole);
            }
        }
        let cleaned_start = cleaned_start.min(cleaned.len() - last_char_length(&cleaned));
        letters.push(Letter { original, cleaned_start });
    }
    (cleaned, letters)
}

/// The length of spaces between Chinese or Japanese letters, where they mean nothing.
fn idle_spaces(text: &str, at: usize, analysis: Analysis) -> Option<usize> {
    let rest = text[at..].trim_start_matches([' ', '\u{A0}', '\u{2009}', '\u{3000}']);
    let is_letter =
        |c| script(c) == Script::Han || is_kana(c) || ('\u{2F00}'..='\u{2FD5}').contains(&c);
    let is_between = text[..at].ends_with(is_letter) && rest.starts_with(is_letter);
    (analysis == Analysis::Current && is_between).then_some(text.len() - at - rest.len())
}

fn is_kana(c: char) -> bool {
    c == 'ー' || matches!(script(c), Script::Hiragana | Script::Katakana)
}

fn last_char_length(text: &str) -> usize {
    text.chars().next_back().map_or(0, char::len_utf8)
}
