//! Spellings that readers take for the same word.

use std::sync::LazyLock;

use foldhash::HashMap;
use hanconv::RawDictionary;

/// The letter that stands for `c`, or none for a mark that writers may leave out.
/// Tone marks and the vowel signs of Indic scripts are not optional, and stay.
pub fn plain(c: char) -> Option<char> {
    Some(match c {
        '\u{0591}'..='\u{05C7}' // Hebrew points and accents
        | '\u{0610}'..='\u{061A}' | '\u{064B}'..='\u{065F}' | '\u{0670}' | '\u{06D6}'..='\u{06ED}' => {
            return None;
        }
        'ی' | 'ى' => 'ي',
        'ک' => 'ك',
        'أ' | 'إ' | 'آ' | 'ٱ' => 'ا',
        '۰'..='۹' => char::from_digit(c as u32 - '۰' as u32, 10)?,
        '٠'..='٩' => char::from_digit(c as u32 - '٠' as u32, 10)?,
        'ё' => 'е',
        _ => simplified(c),
    })
}

/// One character for all the traditional, regional and simplified forms of a Han character.
pub fn simplified(c: char) -> char {
    if c < '\u{3400}' { c } else { SIMPLIFIED.get(&c).copied().unwrap_or(c) }
}

static SIMPLIFIED: LazyLock<HashMap<char, char>> = LazyLock::new(|| {
    let letter = |text: &str| text.chars().next().unwrap_or_default();
    let regional = [RawDictionary::TWVariants, RawDictionary::HKVariants];
    let pairs = regional.iter().flat_map(RawDictionary::inv_iter);
    // The later pair wins, so a form that has a simplified one goes there directly.
    let steps: HashMap<char, char> = (pairs.chain(RawDictionary::TSCharacters.iter()))
        .map(|(from, to)| (letter(from), letter(to)))
        .collect();
    let end_of = |&start: &char| {
        let mut path = vec![start];
        while let Some(next) = steps.get(&path[path.len() - 1]) {
            // A simplified form can be a regional one of the character that it came from.
            if let Some(place) = path.iter().position(|seen| seen == next) {
                return (start, path[place..].iter().copied().min().unwrap_or(start));
            }
            path.push(*next);
        }
        (start, path[path.len() - 1])
    };
    steps.keys().map(end_of).collect()
});
