//! Joins neighbouring pieces into passages. The gaps between them stay the writer's own.

use std::ops::Range;

use super::Piece;

/// Pieces this close on both sides are one passage.
const NEAR: usize = 20;
/// Patchwork: a piece of sentence size also joins a neighbour in A that comes from further off in B.
const SENTENCE: usize = 40;
const PATCHWORK_REACH: usize = 2000;

impl Piece {
    /// The smallest piece that holds both.
    pub fn joined(&self, other: &Piece) -> Piece {
        let join = |x: &Range<usize>, y: &Range<usize>| x.start.min(y.start)..x.end.max(y.end);
        Piece { a: join(&self.a, &other.a), b: join(&self.b, &other.b) }
    }
}

fn gap(x: &Range<usize>, y: &Range<usize>) -> usize {
    x.start.max(y.start).saturating_sub(x.end.min(y.end))
}

/// Groups pieces into passages. Those that came from one chain stay together.
pub fn passages(chains: Vec<Vec<Piece>>) -> Vec<Vec<Piece>> {
    let mut pieces: Vec<(Piece, bool)> = (chains.into_iter())
        .flat_map(|chain| chain.into_iter().enumerate().map(|(index, piece)| (piece, index > 0)))
        .collect();
    pieces.sort_by_key(|(piece, _)| (piece.a.start, piece.a.end));

    let mut passages: Vec<(Piece, Vec<Piece>)> = Vec::new();
    for (mut piece, continues_chain) in pieces {
        let Some((hull, members)) = passages.last_mut() else {
            passages.push((piece.clone(), vec![piece]));
            continue;
        };
        if piece.a.end <= hull.a.end {
            continue;
        }
        piece.a.start = piece.a.start.max(hull.a.end);
        let (in_a, in_b) = (gap(&hull.a, &piece.a), gap(&hull.b, &piece.b));
        let near = in_a.max(in_b) <= NEAR;
        let shorter = members.last().map_or(0, |last| last.a.len().min(piece.a.len()));
        let patchwork = in_a.max(shorter) <= SENTENCE && in_b <= PATCHWORK_REACH;
        if !(continues_chain || near || patchwork) {
            passages.push((piece.clone(), vec![piece]));
            continue;
        }
        *hull = hull.joined(&piece);
        match members.last_mut() {
            Some(last) if in_a == 0 && last.b.end == piece.b.start => *last = last.joined(&piece),
            _ => members.push(piece),
        }
    }
    passages.into_iter().map(|(_, members)| members).collect()
}
