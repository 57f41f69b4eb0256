//! Words that were altered to look the same to a reader and different to a program.
//!
//! Folding undoes all of these. This module only points them out, and stays silent wherever the
//! same characters have an honest use.

use icu_properties::props::Script;

use super::Analysed;
use super::chars::{Role, role, script};
use super::lookalikes::{as_latin, is_foreign, latin_twin};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disguise {
    LookalikeLetters,
    InvisibleCharacters,
    FullWidthLetters,
}

/// Full-width letters are ordinary within this many words of East Asian text.
const EAST_ASIAN_REACH: usize = 12;
/// Without `i`, which Ukrainian and Belarusian have often been typed with.
const LATIN_WITH_CYRILLIC_TWINS: &str = "aceopxyABCEHKMOPTX";

/// The disguised words, by position.
pub fn disguises(text: &Analysed) -> Vec<(Disguise, usize)> {
    let spelled = |position: usize| text.words.get(position).map_or("", |w| &text.text[w.bytes()]);
    let around = |position: usize, reach: usize| {
        (position.saturating_sub(reach)..=position + reach)
            .filter(move |&n| n != position)
            .map(spelled)
    };
    let (mut found, mut wholly_swapped) = (Vec::new(), Vec::new());
    for position in (0..text.words.len()).filter(|&position| !spelled(position).is_ascii()) {
        let word = spelled(position);
        let beside_latin = || around(position, 1).all(|other| other.is_empty() || has_latin(other));
        if is_latin_in_cyrillic(word) || (is_foreign_in_latin(word) && beside_latin()) {
            // Two capitals may be a symbol with its index.
            let is_symbol = word.chars().count() == 2 && word.chars().all(char::is_uppercase);
            let list = if is_symbol { &mut wholly_swapped } else { &mut found };
            list.push((Disguise::LookalikeLetters, position));
        } else if word.chars().all(|c| script(c) == Script::Cyrillic && latin_twin(c).is_some())
            && beside_latin()
        {
            wholly_swapped.push((Disguise::LookalikeLetters, position));
        }
        if hides_characters(word) {
            found.push((Disguise::InvisibleCharacters, position));
        }
        if word.contains(|c| matches!(c, 'Ａ'..='Ｚ' | 'ａ'..='ｚ'))
            && !around(position, EAST_ASIAN_REACH).any(is_east_asian)
        {
            found.push((Disguise::FullWidthLetters, position));
        }
    }
    // Alone, such a word may be a quoted Russian one.
    if found.iter().any(|(kind, _)| *kind == Disguise::LookalikeLetters) {
        found.extend(wholly_swapped);
        found.sort_by_key(|&(_, position)| position);
    }
    found
}

fn has_latin(word: &str) -> bool {
    word.chars().any(|c| script(c) == Script::Latin || c.is_ascii_digit())
        || word.chars().all(|c| latin_twin(c).is_some())
}

fn is_east_asian(word: &str) -> bool {
    word.chars().any(|c| role(c) == Role::Unspaced || script(c) == Script::Hangul)
}

fn is_foreign_in_latin(word: &str) -> bool {
    let letters: Vec<char> = word.chars().filter(|&c| role(c) != Role::Invisible).collect();
    // Science writes TNFα and σx. Small Greek letters count only in the midst of a longer word.
    let is_notation = |(at, &c): (usize, &char)| {
        let enclosed = letters.len() > 3
            && at > 0
            && letters[at - 1].is_ascii_lowercase()
            && letters.get(at + 1).is_some_and(char::is_ascii_lowercase);
        script(c) == Script::Greek && c.is_lowercase() && c != 'ο' && !enclosed
    };
    as_latin(word).is_some()
        && letters.iter().enumerate().any(|letter| is_foreign(*letter.1) && !is_notation(letter))
}

fn is_latin_in_cyrillic(word: &str) -> bool {
    let mut latin = word.chars().filter(|&c| script(c) == Script::Latin).peekable();
    latin.peek().is_some()
        && word.chars().any(|c| script(c) == Script::Cyrillic)
        && latin.all(|c| LATIN_WITH_CYRILLIC_TWINS.contains(c))
}

/// Joiners belong to Persian and Indic spelling, and Thai marks word ends with a zero-width space.
/// German uses a non-joiner to stop a ligature after f.
fn hides_characters(word: &str) -> bool {
    word.chars().zip(word.chars().skip(1)).any(|(before, c)| {
        let is_honest =
            matches!((before, c), (_, '\u{AD}' | '\u{200E}' | '\u{200F}') | ('f', '\u{200C}'));
        role(c) == Role::Invisible
            && !is_honest
            && matches!(script(before), Script::Latin | Script::Cyrillic | Script::Greek)
    })
}
