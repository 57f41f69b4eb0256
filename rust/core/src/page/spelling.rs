//! Puts right what a PDF says about its glyphs.

use foldhash::HashMap;
use icu_properties::props::Script;

use super::{Glyph, Space, Style, hull, right_to_left};
use crate::text::script;

/// A tall letter's share of the font's size, and the shares beyond which the stated size is wrong.
const TALL_LETTER: f32 = 0.7;
const CREDIBLE: std::ops::Range<f32> = 0.3..1.7;

/// A bitmap font states any size that it likes, so its letters' heights decide.
pub fn correct_sizes(glyphs: &[Glyph], styles: &mut [Style]) {
    let key = |style: &Style| (style.font_id, style.size.to_bits());
    let mut heights: HashMap<_, Vec<f32>> = HashMap::default();
    for run in glyphs.chunk_by(|x, y| x.style == y.style) {
        let style = &styles[run[0].style];
        let is_upright = style.angle.to_radians().cos().abs() > 0.7;
        let height = |g: &Glyph| if is_upright { g.ink[3] - g.ink[1] } else { g.ink[2] - g.ink[0] };
        let own = heights.entry(key(style)).or_default();
        own.extend(run.iter().map(height).take(200usize.saturating_sub(own.len())));
    }
    heights.values_mut().for_each(|own| own.sort_unstable_by(f32::total_cmp));
    for style in styles.iter_mut().filter(|style| !style.is_unpainted) {
        let tall = heights.get(&key(style)).and_then(|own| own.get(own.len() * 4 / 5));
        let is_wrong = |tall: f32| {
            let share = tall / style.size;
            // Dots and rules are low in any font.
            share >= CREDIBLE.end || (share < CREDIBLE.start && style.font.is_empty() && tall > 2.0)
        };
        if let Some(&tall) = tall.filter(|&&tall| is_wrong(tall)) {
            style.size = tall / TALL_LETTER;
        }
    }
}

pub fn corrected(mut glyphs: Vec<Glyph>, styles: &[Style], stated: &[String]) -> Vec<Glyph> {
    right_to_left::restore_ligatures(&mut glyphs);
    let mut spans: HashMap<usize, Vec<Glyph>> = HashMap::default();
    for glyph in &glyphs {
        if let Some(number) = styles[glyph.style].stated {
            spans.entry(number).or_default().push(*glyph);
        }
    }
    spans.retain(|&number, drawn| needs_stated_text(drawn, &stated[number]));
    let mut result = Vec::with_capacity(glyphs.len());
    for (index, glyph) in glyphs.iter().enumerate() {
        let number = styles[glyph.style].stated;
        if let Some((drawn, number)) = number.and_then(|n| Some((spans.get_mut(&n)?, n))) {
            // The whole span stands where its first glyph does.
            if let Some(whole) = as_one(&std::mem::take(drawn)) {
                spell(whole, &stated[number], &mut result);
            }
        } else if let Some(letters) = tex_ligature(&glyphs, index, styles) {
            spell(*glyph, letters, &mut result);
        } else {
            result.push(*glyph);
        }
    }
    result
}

/// A stated text can be anything, so it counts only where the glyphs can't speak for themselves:
/// they are unnamed, or of a script that draws its letters out of order.
fn needs_stated_text(drawn: &[Glyph], stated: &str) -> bool {
    let is_unclear = |glyph: &Glyph| {
        glyph.is_unmapped
            || matches!(glyph.letter, '\0'..' ' | '\u{E000}'..='\u{F8FF}' | '\u{FFFD}')
            || is_shaped(glyph.letter)
    };
    let length = stated.chars().count();
    drawn.iter().any(is_unclear) && (drawn.len() / 4..=4 * drawn.len() + 4).contains(&length)
}

/// Its script joins, stacks or reorders letters.
pub fn is_shaped(letter: char) -> bool {
    use Script as S;
    let simple =
        [S::Latin, S::Greek, S::Cyrillic, S::Common, S::Han, S::Hiragana, S::Katakana, S::Hangul];
    !letter.is_ascii() && !simple.contains(&script(letter))
}

fn as_one(drawn: &[Glyph]) -> Option<Glyph> {
    // A mark has no width, and may stand off the baseline.
    let width = |glyph: &&Glyph| glyph.bounds[2] - glyph.bounds[0];
    let widest = drawn.iter().max_by(|x, y| width(x).total_cmp(&width(y)))?;
    let left = drawn.iter().map(|glyph| glyph.origin[0]).fold(f32::MAX, f32::min);
    Some(Glyph {
        origin: [left, widest.origin[1]],
        bounds: hull(drawn.iter().map(|glyph| glyph.bounds)),
        ink: hull(drawn.iter().map(|glyph| glyph.ink)),
        continues: false,
        ..drawn[0]
    })
}

fn spell(glyph: Glyph, letters: &str, result: &mut Vec<Glyph>) {
    let first = Glyph { is_unmapped: false, ..glyph };
    let later = Glyph { continues: true, space_before: Space::None, ..first };
    let spelled = |(at, letter)| Glyph { letter, ..if at == 0 { first } else { later } };
    result.extend(letters.char_indices().map(spelled));
}

/// TeX's bitmap fonts name no letter. Most of their codes are ASCII's, and these are the others.
fn tex_ligature(glyphs: &[Glyph], index: usize, styles: &[Style]) -> Option<&'static str> {
    let glyph = &glyphs[index];
    let letters = match glyph.letter {
        _ if !glyph.is_unmapped => return None,
        '\x0B' | '\x1B' => "ff",
        '\x0C' | '\x1C' => "fi",
        '\x0D' | '\x1D' => "fl",
        '\x0E' | '\x1E' => "ffi",
        '\x0F' | '\x1F' => "ffl",
        '\x12' => "`",
        '\x13' => "´",
        '\x7F' => "¨",
        _ => return None,
    };
    let is_text = |other: &Glyph| {
        other.letter.is_ascii_alphabetic()
            && styles[other.style].font_id == styles[glyph.style].font_id
    };
    let after = glyphs.get(index + 1).filter(|next| next.space_before == Space::None);
    let before = glyphs[..index].last().filter(|_| glyph.space_before == Space::None);
    before.into_iter().chain(after).any(is_text).then_some(letters)
}

/// The combining form of an accent that is drawn by itself.
pub fn combining(accent: char) -> Option<char> {
    Some(match accent {
        '`' | 'ˋ' => '\u{300}',
        '´' | 'ˊ' => '\u{301}',
        '^' | 'ˆ' => '\u{302}',
        '~' | '˜' => '\u{303}',
        '¯' | 'ˉ' => '\u{304}',
        '˘' => '\u{306}',
        '˙' => '\u{307}',
        '¨' => '\u{308}',
        '˚' => '\u{30A}',
        '˝' => '\u{30B}',
        'ˇ' => '\u{30C}',
        '¸' => '\u{327}',
        '˛' => '\u{328}',
        '\u{300}'..='\u{328}' => accent,
        _ => return None,
    })
}
