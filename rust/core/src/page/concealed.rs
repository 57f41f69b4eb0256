//! Tells text that someone hid from what is left over when a figure is cropped, covered or shrunk.
//! Neither counts, but only the first is worth a flag.

use super::visibility::SMALLEST_LEGIBLE;
use super::{Glyph, Space, Style};

/// Words on one line that don't start with a capital. A figure's labels have fewer.
const WORDS_OF_PROSE: usize = 6;
/// Nothing makes letters white or unpainted by accident, so fewer of those will do.
const WORDS_WITHOUT_INK: usize = 3;
/// In a script without spaces.
const LETTERS_IN_A_WORD: usize = 3;

/// `around` are the glyphs that are seen just before and after.
pub fn text(
    unseen: &[Glyph],
    around: Option<(&Glyph, &Glyph)>,
    styles: &[Style],
) -> Option<String> {
    let style = &styles[unseen.first()?.style];
    let has_no_ink = style.is_light() || style.is_unpainted || style.opacity < u8::MAX / 8;
    let is_beside = |x: &Glyph, y: &Glyph| {
        let size = styles[x.style].size.max(styles[y.style].size);
        (x.origin[1] - y.origin[1]).abs() < size / 2.0
            && (x.origin[0] - y.origin[0]).abs() < 2.0 * size
    };
    let is_inside_a_line = around.is_some_and(|(before, after)| {
        let is_smaller = style.size < SMALLEST_LEGIBLE.min(styles[before.style].size / 2.0);
        (has_no_ink || is_smaller)
            && is_beside(before, &unseen[0])
            && is_beside(&unseen[unseen.len() - 1], after)
    });
    let is_on_one_line =
        |x: &Glyph, y: &Glyph| (x.origin[1] - y.origin[1]).abs() <= styles[x.style].size / 2.0;
    let is_prose = unseen
        .chunk_by(is_on_one_line)
        .any(|line| words(&spelled(line), char::is_uppercase) >= WORDS_OF_PROSE);
    let text = spelled(unseen);
    let is_meant = has_no_ink && words(&text, |_| false) >= WORDS_WITHOUT_INK;
    (is_inside_a_line || is_prose || is_meant).then_some(text)
}

fn spelled(glyphs: &[Glyph]) -> String {
    let spaced = |glyph: &Glyph| {
        (glyph.space_before != Space::None).then_some(' ').into_iter().chain([glyph.letter])
    };
    glyphs.iter().flat_map(spaced).collect()
}

fn words(text: &str, is_excluded_start: fn(char) -> bool) -> usize {
    let count = |word: &str| {
        let letters = word.chars().filter(|letter| letter.is_alphabetic());
        let (all, caseless) = (
            letters.clone().count(),
            letters
                .filter(|&letter| {
                    letter >= '\u{E00}' && !letter.is_lowercase() && !letter.is_uppercase()
                })
                .count(),
        );
        if word.starts_with(is_excluded_start) || all < 3 {
            0
        } else {
            (caseless / LETTERS_IN_A_WORD).max(1)
        }
    };
    text.split(' ').map(count).sum()
}
