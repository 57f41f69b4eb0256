//! Joins glyphs into fragments of lines.

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::props::Script;

use super::spelling::combining;
use super::{Fragment, Glyph, Rect, Space, Style, indic, joined, right_to_left, spacing};
use crate::text::{is_mark, script};

// All in units of the font's size.
/// Superscripts and accents stand off the baseline by less than this.
const OFF_BASELINE: f32 = 0.62;
/// A wider gap may be the one between two columns.
const WIDE_GAP: f32 = 0.9;
const STEP_BACK: f32 = 1.5;
/// A scan's lines slant by less than this many degrees.
const SLANT: f32 = 8.0;

/// The letters of one glyph, with its marks, in a frame where its line runs along x and y is down.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub direction: u16,
    pub style: usize,
    pub bounds: Rect,
    /// The middle of its ink, along x.
    pub middle: f32,
    pub space_before: Space,
    pub is_unmapped: bool,
}

impl Cluster {
    pub fn first(&self) -> char {
        self.text.chars().next().unwrap_or(' ')
    }

    pub fn is_mark(&self) -> bool {
        self.text.chars().all(is_mark)
    }
}

pub fn fragments(glyphs: Vec<Glyph>, styles: &[Style]) -> Vec<Fragment> {
    let is_vertical = is_vertical(&glyphs, styles);
    let clusters = glyphs.chunk_by(|_, y| y.continues).map(|g| cluster(g, styles, is_vertical));
    let mut lines: Vec<Vec<Cluster>> = Vec::new();
    let (mut baseline, mut size, mut direction) = (f32::MAX, 0.0f32, 0);
    for cluster in clusters {
        let reach = if cluster.is_mark() { 1.0 } else { OFF_BASELINE } * size.max(cluster.size);
        let is_new = cluster.direction != direction || (cluster.baseline - baseline).abs() > reach;
        if is_new || (cluster.size > 0.9 * size && !cluster.is_mark()) {
            (baseline, size, direction) = (cluster.baseline, cluster.size, cluster.direction);
        }
        match lines.last_mut() {
            Some(line) if !is_new => line.push(cluster),
            _ => lines.push(vec![cluster]),
        }
    }
    let mut fragments = Vec::new();
    for mut line in lines {
        let is_mixed = line.iter().any(|cluster| right_to_left::is_right_to_left(cluster.first()));
        if is_mixed {
            right_to_left::sort_as_drawn(&mut line);
        } else {
            attach_accents(&mut line);
            indic::return_stray_marks(&mut line);
        }
        for mut part in split_at_gaps(line) {
            spacing::correct(&mut part);
            if is_mixed {
                right_to_left::sort_as_read(&mut part);
            } else {
                indic::sort_as_read(&mut part);
            }
            fragments.extend(fragment(&part, styles));
        }
    }
    fragments
}

/// Chinese and Japanese can run down the page in upright letters.
fn is_vertical(glyphs: &[Glyph], styles: &[Style]) -> bool {
    let is_below = |pair: &&[Glyph]| {
        let size = styles[pair[0].style].size;
        let [across, down] =
            [0, 1].map(|axis| (pair[0].origin[axis] - pair[1].origin[axis]) / size);
        across.abs() < 0.3
            && (0.6..1.6).contains(&down)
            && matches!(script(pair[0].letter), Script::Han | Script::Hiragana | Script::Katakana)
    };
    2 * glyphs.windows(2).filter(is_below).count() > glyphs.len().max(10)
}

fn cluster(glyphs: &[Glyph], styles: &[Style], is_vertical: bool) -> Cluster {
    let (glyph, style) = (&glyphs[0], &styles[glyphs[0].style]);
    let square = (style.angle / 90.0).round() * 90.0;
    let mut angle = if (style.angle - square).abs() < SLANT {
        square
    } else {
        (style.angle / 5.0).round() * 5.0
    };
    let mut origin = glyph.origin;
    if is_vertical && (angle == 0.0 || angle == -90.0) {
        (angle, origin) = (-90.0, [glyph.bounds[0].midpoint(glyph.bounds[2]), glyph.bounds[3]]);
    }
    let (sin, cos) = if angle == 0.0 { (0.0, 1.0) } else { angle.to_radians().sin_cos() };
    let along = |x: f32, y: f32| x * cos + y * sin;
    let [x0, y0, x1, y1] = glyph.bounds;
    let corners = [along(x0, y0), along(x0, y1), along(x1, y0), along(x1, y1)];
    Cluster {
        text: glyphs.iter().map(|glyph| glyph.letter).collect(),
        left: along(origin[0], origin[1]),
        right: corners.into_iter().fold(f32::MIN, f32::max),
        baseline: origin[0] * sin - origin[1] * cos,
        size: style.size,
        direction: angle.rem_euclid(360.0) as u16,
        style: glyph.style,
        bounds: glyph.bounds,
        middle: along(glyph.ink[0].midpoint(glyph.ink[2]), glyph.ink[1].midpoint(glyph.ink[3])),
        space_before: glyph.space_before,
        is_unmapped: glyph.is_unmapped,
    }
}

/// TeX draws an accent as a glyph of its own, before or after the letter that it stands over.
fn attach_accents(line: &mut Vec<Cluster>) {
    let mut at = line.len();
    while at > 0 {
        at -= 1;
        let Some(mark) = combining(line[at].first()) else { continue };
        let is_under = |&other: &usize| {
            line.get(other).is_some_and(|letter| {
                letter.first().is_alphabetic()
                    && combining(letter.first()).is_none()
                    && (letter.left..letter.right).contains(&line[at].middle)
            })
        };
        let Some(base) = [at + 1, at.wrapping_sub(1)].into_iter().find(is_under) else { continue };
        let accent = line[at].clone();
        let letter = &mut line[base];
        letter.text = letter.text.replace('ı', "i");
        letter.text.push(mark);
        if base > at {
            letter.space_before = accent.space_before;
        }
        line.remove(at);
    }
}

/// It also cuts after a leading number, which may be the line's.
fn split_at_gaps(line: Vec<Cluster>) -> Vec<Vec<Cluster>> {
    let (mut parts, mut right) = (Vec::<Vec<Cluster>>::new(), f32::MIN);
    let mut is_number = false;
    for cluster in line {
        let size = parts.last().map_or(0.0, |part| part[part.len() - 1].size).max(cluster.size);
        let gap = (cluster.left - right) / size;
        let ends_number = is_number && gap > 0.4;
        let is_new = !(-STEP_BACK..WIDE_GAP).contains(&gap) && !cluster.is_mark();
        let is_first = is_new || parts.is_empty();
        is_number = (is_number && !ends_number || is_first) && cluster.first().is_ascii_digit();
        right = if is_first { cluster.right } else { right.max(cluster.right) };
        match parts.last_mut() {
            Some(part) if !is_new && !ends_number => part.push(cluster),
            _ => parts.push(vec![cluster]),
        }
    }
    parts
}

fn fragment(clusters: &[Cluster], styles: &[Style]) -> Option<Fragment> {
    let (mut text, mut boxes, mut is_apart) = (String::new(), Vec::<Rect>::new(), true);
    for cluster in clusters {
        is_apart |= cluster.space_before != Space::None;
        for letter in cluster.text.chars() {
            if letter.is_whitespace() && !letter.is_control() {
                is_apart = true;
                continue;
            }
            match boxes.last_mut() {
                Some(word) if !is_apart => *word = joined(*word, cluster.bounds),
                _ => {
                    text.extend((!boxes.is_empty()).then_some(' '));
                    boxes.push(cluster.bounds);
                }
            }
            text.push(if letter.is_control() { '\u{FFFD}' } else { letter });
            is_apart = false;
        }
    }
    if !text.is_ascii() {
        text = indic::with_whole_vowels(text);
    }
    let mut by_size: Vec<&Cluster> = clusters.iter().collect();
    let place = clusters.len() / 2;
    by_size.sort_by(|x, y| x.size.total_cmp(&y.size));
    let (usual, style) = (by_size.get(place)?, &styles[by_size[place].style]);
    let is_light = style.colour.iter().map(|&value| u32::from(value)).sum::<u32>() > 3 * 140;
    (!text.is_empty()).then(|| Fragment {
        text: ComposingNormalizerBorrowed::new_nfc().normalize(&text).into_owned(),
        left: clusters.iter().map(|cluster| cluster.left).fold(f32::MAX, f32::min),
        right: clusters.iter().map(|cluster| cluster.right).fold(f32::MIN, f32::max),
        baseline: usual.baseline,
        size: usual.size,
        direction: usual.direction,
        font: style.font.clone(),
        is_faint: is_light || style.opacity < 160,
        boxes,
    })
}
