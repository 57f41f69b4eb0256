//! Passages as a report needs them: in characters, scored, and with their matching words.

use std::ops::Range;

use super::{Makeup, Piece};
use crate::measure::tiling;
use crate::text::Analysed;

/// Pairs of words are the least that still shows a reader why a reworded passage matched.
const MIN_TILE: usize = 2;
/// A page that is sent on shows no more of a source than this around an excerpt.
const CONTEXT_WORDS: usize = 25;
const CONTEXT_BYTES: usize = 600;

/// Characters of the suspect and of the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub suspect: Range<usize>,
    pub source: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Located {
    pub span: Span,
    pub words: Piece,
    /// The source's text before and after it, up to a sentence each way.
    pub context: (String, String),
}

#[derive(Clone, Debug)]
pub struct Passage {
    pub span: Span,
    pub source_text: String,
    pub pieces: Vec<Located>,
    /// In the suspect's order.
    pub tiles: Vec<Span>,
    /// The suspect's words in them.
    pub identical: Vec<Range<usize>>,
    pub makeup: Makeup,
    /// The tiling similarity of the pieces.
    pub score: f64,
    /// Every piece has its source's words in their order.
    pub verbatim: bool,
}

impl Passage {
    pub(super) fn new(a: &Analysed, b: &Analysed, pieces: &[Piece]) -> Self {
        let punctuated = |piece: &Piece| Span {
            suspect: a.chars(a.punctuated_bytes(piece.a.clone())),
            source: b.chars(b.punctuated_bytes(piece.b.clone())),
        };
        let hashes = |text: &Analysed, words: &Range<usize>| -> Vec<u64> {
            text.words[words.clone()].iter().map(|word| word.hash).collect()
        };
        let (mut tiles, mut tiled, mut verbatim) = (Vec::new(), 0, true);
        let mut identical = Vec::new();
        for piece in pieces {
            let (in_a, in_b) = (hashes(a, &piece.a), hashes(b, &piece.b));
            verbatim &= in_a == in_b;
            for tile in tiling::tiles(&in_a, &in_b, MIN_TILE.min(in_a.len())) {
                let (i, j) = (piece.a.start + tile.a, piece.b.start + tile.b);
                tiled += tile.length;
                identical.push(i..i + tile.length);
                tiles.push(Span {
                    suspect: a.chars(a.bytes(i..i + tile.length)),
                    source: b.chars(b.bytes(j..j + tile.length)),
                });
            }
        }
        tiles.sort_unstable_by_key(|tile| tile.suspect.start);
        identical.sort_unstable_by_key(|words| words.start);
        let total = |length: fn(&Piece) -> usize| pieces.iter().map(length).sum();
        let hull = pieces.iter().fold(pieces[0].clone(), |hull, piece| hull.joined(piece));
        Passage {
            span: punctuated(&hull),
            source_text: b.text[b.punctuated_bytes(hull.b)].to_owned(),
            pieces: (pieces.iter())
                .map(|piece| Located {
                    span: punctuated(piece),
                    words: piece.clone(),
                    context: context(b, piece.b.clone()),
                })
                .collect(),
            tiles,
            identical,
            makeup: Makeup::new(a, b, pieces),
            score: tiling::similarity(tiled, total(|p| p.a.len()), total(|p| p.b.len())),
            verbatim,
        }
    }
}

fn context(text: &Analysed, words: Range<usize>) -> (String, String) {
    let is_break = |position: &usize| text.words.get(*position).is_none_or(|word| word.after_break);
    let (lowest, highest) = (
        words.start.saturating_sub(CONTEXT_WORDS),
        text.words.len().min(words.end + CONTEXT_WORDS),
    );
    let first = (lowest..words.start).rfind(is_break).unwrap_or(lowest);
    let end = (words.end + 1..=highest).find(is_break).unwrap_or(highest);
    let (inner, outer) = (text.punctuated_bytes(words), text.punctuated_bytes(first..end));
    let short = |bytes: Range<usize>| text.text.get(bytes).filter(|s| s.len() <= CONTEXT_BYTES);
    let [before, after] = [outer.start..inner.start, inner.end..outer.end].map(short);
    (before.unwrap_or_default().to_owned(), after.unwrap_or_default().to_owned())
}
