//! Letters of different scripts that look the same.

use icu_properties::props::Script;

use super::chars::script;

/// The Latin letter that a case-folded letter, or its capital, passes for.
///
/// Every word is hashed through this table, so a swap is undone in either direction, even when all
/// of a word's letters were swapped. Within one alphabet no two letters share a value.
pub fn shared_shape(c: char) -> char {
    match c {
        'а' | 'α' | 'ɑ' => 'a',
        'в' | 'β' => 'b',
        'с' | 'ϲ' => 'c',
        'ԁ' => 'd',
        'е' | 'ε' => 'e',
        'ɡ' => 'g',
        'н' | 'η' => 'h',
        'і' | 'ι' | 'ı' => 'i',
        'ј' | 'ϳ' => 'j',
        'к' | 'κ' => 'k',
        'м' | 'μ' => 'm',
        'о' | 'ο' => 'o',
        'р' | 'ρ' => 'p',
        'ԛ' => 'q',
        'г' => 'r',
        'ѕ' => 's',
        'т' | 'τ' => 't',
        'υ' => 'u',
        'ν' => 'v',
        'ԝ' => 'w',
        'х' | 'χ' => 'x',
        'у' => 'y',
        'ζ' => 'z',
        _ => c,
    }
}

/// The ASCII letter that Unicode lists as confusable with `c`.
pub fn latin_twin(c: char) -> Option<char> {
    let mut buffer = [0; 4];
    let mut skeleton = unicode_security::skeleton(c.encode_utf8(&mut buffer));
    match (skeleton.next()?, skeleton.next()) {
        // Skeletons spell a capital I as a small L.
        ('l', None) if c.is_uppercase() => Some('I'),
        (twin, None) if twin.is_ascii_alphabetic() => Some(twin),
        _ => None,
    }
}

pub fn is_foreign(c: char) -> bool {
    !c.is_ascii() && !matches!(script(c), Script::Latin | Script::Common | Script::Inherited)
}

/// The word in Latin letters, if it mixes them with foreign ones that all pass for Latin.
pub fn as_latin(word: &str) -> Option<String> {
    let mixed = word.chars().any(is_foreign) && word.chars().any(|c| script(c) == Script::Latin);
    if !mixed {
        return None;
    }
    // Hebrew and Arabic attach one-letter prefixes to Latin words. Those scripts have no case.
    let twin = |c: char| latin_twin(c).filter(|_| c.is_lowercase() || c.is_uppercase());
    word.chars().map(|c| if is_foreign(c) { twin(c) } else { Some(c) }).collect()
}
