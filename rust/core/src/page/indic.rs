//! The scripts of India and South-East Asia, whose glyphs are not drawn in the order of their letters.

use super::Space;
use super::lines::Cluster;
use super::spelling::is_shaped;

/// How many clusters a mark may have strayed from its letter.
const FARTHEST_STRAY: usize = 12;
/// A vowel that a font draws as two others.
const SPLIT_VOWELS: [(&str, &str); 4] = [("ाे", "ो"), ("ाै", "ौ"), ("ાે", "ો"), ("ાૈ", "ૌ")];

/// It is drawn before the consonants that it follows.
fn is_drawn_first(letter: char) -> bool {
    matches!(
        letter,
        '\u{93F}' | '\u{9BF}' | '\u{9C7}' | '\u{9C8}' | '\u{A3F}' | '\u{ABF}' | '\u{B47}'
    ) || matches!(letter, '\u{BC6}'..='\u{BC8}' | '\u{D46}'..='\u{D48}' | '\u{DD9}'..='\u{DDB}')
        || matches!(letter, '\u{1031}' | '\u{17C1}'..='\u{17C3}')
}

/// A half consonant, which forms one syllable with the next.
fn is_half(cluster: &Cluster) -> bool {
    cluster.text.ends_with(['\u{94D}', '\u{9CD}', '\u{ACD}', '\u{200D}']) && !is_reph(cluster)
}

/// The r that begins a syllable is drawn last, as a hook over it.
fn is_reph(cluster: &Cluster) -> bool {
    cluster.middle < cluster.left && ["र्", "র্", "ર્"].iter().any(|r| cluster.text.starts_with(r))
}

pub fn return_stray_marks(line: &mut [Cluster]) {
    for at in 1..line.len() {
        if line[at].is_mark() && is_shaped(line[at].first()) {
            let earliest = at.saturating_sub(FARTHEST_STRAY);
            let is_before = |&other: &usize| line[other].left <= line[at].middle;
            if let Some(letter) = (earliest..at).rfind(is_before) {
                let place =
                    letter + 1 + line[letter + 1..at].iter().take_while(|c| c.is_mark()).count();
                if place < at {
                    line[place..=at].rotate_right(1);
                    line[place].space_before = Space::None;
                }
            }
        }
    }
}

/// Where a file states its syllables, each is one cluster already and nothing moves.
pub fn sort_as_read(line: &mut Vec<Cluster>) {
    let mut at = 0;
    while at + 1 < line.len() {
        let is_first = line[at].is_mark() && is_drawn_first(line[at].first());
        if is_first && !line[at + 1].is_mark() && line[at + 1].space_before == Space::None {
            let halves = line[at + 1..].iter().take_while(|cluster| is_half(cluster)).count();
            let end = (at + halves + 1).min(line.len() - 1);
            line[at + 1].space_before = std::mem::take(&mut line[at].space_before);
            line[at..=end].rotate_left(1);
            at = end;
        }
        at += 1;
    }
    for at in 1..line.len() {
        if is_reph(&line[at]) {
            let base = line[..at].iter().rposition(|cluster| !cluster.is_mark()).unwrap_or(0);
            let start = base - line[..base].iter().rev().take_while(|c| is_half(c)).count();
            let reph: String = line[at].text.drain(.."र्".len()).collect();
            line[start].text.insert_str(0, &reph);
        }
    }
    line.retain(|cluster| !cluster.text.is_empty());
}

pub fn with_whole_vowels(text: String) -> String {
    SPLIT_VOWELS.iter().fold(text, |text, (parts, whole)| text.replace(parts, whole))
}
