//! Arabic and Hebrew. Programs write them in any order, so it is taken from where the glyphs stand.

use icu_properties::CodePointMapData;
use icu_properties::props::BidiClass;

use super::lines::Cluster;
use super::{Glyph, Space};
use crate::text::is_mark;

/// A gap of this share of the font's size is a space.
const SPACE: f32 = 0.14;

pub fn is_right_to_left(letter: char) -> bool {
    let class = || CodePointMapData::<BidiClass>::new().get(letter);
    letter >= '\u{590}' && matches!(class(), BidiClass::RightToLeft | BidiClass::ArabicLetter)
}

/// PDFium reverses the letters of one glyph along with the rest, unless Unicode has the ligature.
pub fn restore_ligatures(glyphs: &mut [Glyph]) {
    for glyph in glyphs.chunk_by_mut(|_, next| next.continues).filter(|glyph| glyph.len() > 1) {
        let letters: String = glyph.iter().map(|part| part.letter).collect();
        let is_in_order = matches!(&letters[..], "لا" | "لأ" | "لإ" | "لآ" | "الله" | "لله")
            || letters.chars().skip(1).all(is_mark);
        if letters.chars().any(is_right_to_left) && !is_in_order {
            glyph.iter_mut().zip(letters.chars().rev()).for_each(|(part, l)| part.letter = l);
        }
    }
}

/// From left to right, with each mark on its letter and the spaces where the gaps are.
pub fn sort_as_drawn(line: &mut Vec<Cluster>) {
    // A glyph's raw code is no letter here, and would cut its word in two.
    line.retain(|cluster| {
        !cluster.is_unmapped
            || cluster.first().is_ascii_graphic()
            || is_right_to_left(cluster.first())
    });
    // Some programs give a whole line's text to its first glyph as well.
    let latin: Vec<f32> =
        line.iter().filter(|c| c.first().is_ascii_alphabetic()).map(|c| c.left).collect();
    line.retain(|c| !(is_right_to_left(c.first()) && latin.contains(&c.left)));
    let marks: Vec<Cluster> = line.extract_if(.., |cluster| cluster.is_mark()).collect();
    // The two halves of a ligature can start from one point.
    line.sort_by(|x, y| (x.left + x.middle).total_cmp(&(y.left + y.middle)));
    for mark in marks {
        let place = line.partition_point(|letter| letter.left <= mark.middle).saturating_sub(1);
        if let Some(letter) = line.get_mut(place) {
            letter.text.push_str(&mark.text);
        }
    }
    let mut right = f32::MAX;
    for (at, cluster) in line.iter_mut().enumerate() {
        let is_apart = cluster.left - right > SPACE * cluster.size;
        cluster.space_before = if is_apart { Space::Drawn } else { Space::None };
        right = if at == 0 { cluster.right } else { right.max(cluster.right) };
    }
}

pub fn sort_as_read(line: &mut [Cluster]) {
    let is_theirs = |cluster: &Cluster| cluster.text.chars().any(is_right_to_left);
    let is_latin = |cluster: &Cluster| !is_theirs(cluster) && cluster.first().is_alphabetic();
    let is_forward = |cluster: &Cluster| !is_theirs(cluster) && cluster.first().is_alphanumeric();
    let count = |test: &dyn Fn(&Cluster) -> bool| line.iter().filter(|c| test(c)).count();
    if count(&is_theirs) >= count(&is_latin) {
        reverse(line);
        // Two numbers with a space between them follow the line, and two Latin words don't.
        for run in line.split_mut(is_theirs) {
            if run.iter().any(is_latin) {
                reverse_within(run, is_forward);
            } else {
                let numbers = run.chunk_by_mut(|_, next| next.space_before == Space::None);
                numbers.for_each(|number| reverse_within(number, is_forward));
            }
        }
    } else {
        line.split_mut(is_latin).for_each(|run| reverse_within(run, is_theirs));
    }
}

/// From the first cluster that passes the test to the last.
fn reverse_within(run: &mut [Cluster], test: impl Fn(&Cluster) -> bool) {
    if let Some((first, last)) = run.iter().position(&test).zip(run.iter().rposition(&test)) {
        reverse(&mut run[first..=last]);
    }
}

/// The spaces stay between the same clusters.
fn reverse(run: &mut [Cluster]) {
    let spaces: Vec<Space> = run.iter().map(|cluster| cluster.space_before).collect();
    run.reverse();
    for (at, cluster) in run.iter_mut().enumerate() {
        cluster.space_before = spaces[(spaces.len() - at) % spaces.len()];
    }
}
