//! The words that a document has from a prompt or other boilerplate.

use std::ops::Range;

use super::{Suspect, align};
use crate::measure::tiling;
use crate::text::Analysed;

/// A template's short lines, such as headings, are too short to align. They count from this length.
const SHORTEST_LINE: usize = 5;

/// Only words that the template has are taken, so an answer between two questions stays.
pub fn template_words(suspect: &Suspect, templates: &[Analysed]) -> Vec<Range<usize>> {
    let text = &suspect.analysed;
    let hashes = |text: &Analysed| text.words.iter().map(|word| word.hash).collect::<Vec<_>>();
    let mut taken = vec![false; text.words.len()];
    for template in templates {
        for tile in align(suspect, template).iter().flat_map(|passage| &passage.tiles) {
            taken[text.words_in(tile.suspect.clone())].fill(true);
        }
        let shortest = SHORTEST_LINE.min(template.words.len());
        for tile in tiling::tiles(&hashes(text), &hashes(template), shortest) {
            taken[tile.a..tile.a + tile.length].fill(true);
        }
    }
    let mut start = 0;
    let stretches = taken.chunk_by(bool::eq).filter_map(|same| {
        start += same.len();
        same[0].then(|| start - same.len()..start)
    });
    stretches.collect()
}
