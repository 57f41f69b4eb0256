//! Rough vectors, as sums of their tokens', and the two bits a dimension that an archive keeps.

use std::ops::Range;

use super::{DIMENSIONS, Vector, normalised};

/// A window has this many units. An archive keeps every second one.
const WINDOW: usize = 3;
pub const STRIDE: usize = 2;
pub const PLANE_BYTES: usize = DIMENSIONS / 8;
pub type Plane = [u8; PLANE_BYTES];
/// The best two-bit code for normal values, in their standard deviations.
const LARGE_FROM: f32 = 0.98;
const LEVELS: [f32; 2] = [0.453, 1.51];

/// A row of signed bytes and a scale for each token.
pub struct TokenTable<'a> {
    pub rows: &'a [[u8; DIMENSIONS]],
    pub scales: &'a [f32],
}

impl TokenTable<'_> {
    /// A repeated token counts less, or a name would drown the rest.
    pub fn sum<'t>(&self, tokens: impl IntoIterator<Item = &'t u32>) -> Vector {
        let mut tokens: Vec<usize> = tokens.into_iter().map(|&token| token as usize).collect();
        tokens.sort_unstable();
        let mut sum = [0.0; DIMENSIONS];
        for same in tokens.chunk_by(usize::eq) {
            let scale = self.scales[same[0]] * (same.len() as f32).sqrt();
            let row = &self.rows[same[0]];
            sum.iter_mut().zip(row).for_each(|(sum, &byte)| *sum += scale * f32::from(byte as i8));
        }
        sum
    }

    /// Those of a text's windows, given each unit's tokens.
    pub fn sketches(&self, units: &[Vec<u32>]) -> Vec<u8> {
        let sketch = |own: Range<usize>| planes(&normalised(self.sum(units[own].iter().flatten())));
        windows(units.len()).flat_map(sketch).flatten().collect()
    }
}

/// A single unit has none, since it can make no chain.
fn windows(units: usize) -> impl Iterator<Item = Range<usize>> {
    (0..units.saturating_sub(1)).step_by(STRIDE).map(move |first| first..units.min(first + WINDOW))
}

/// The signs, and which values are large.
pub fn planes(unit: &Vector) -> [Plane; 2] {
    let large = LARGE_FROM / (DIMENSIONS as f32).sqrt();
    let mut planes = [[0; PLANE_BYTES]; 2];
    for (at, value) in unit.iter().enumerate() {
        planes[0][at / 8] |= u8::from(*value > 0.0) << (at % 8);
        planes[1][at / 8] |= u8::from(value.abs() > large) << (at % 8);
    }
    planes
}

/// About the cosine of a unit vector with the one that was sketched.
pub fn closeness(unit: &Vector, signs: &Plane, large: &Plane) -> f32 {
    let bit = |plane: &Plane, at: usize| plane[at / 8] >> (at % 8) & 1;
    let (mut sum, mut squares) = (0.0, 0.0);
    for (at, value) in unit.iter().enumerate() {
        let level = LEVELS[usize::from(bit(large, at))];
        sum += value * level * (2.0 * f32::from(bit(signs, at)) - 1.0);
        squares += level * level;
    }
    sum / squares.sqrt()
}

/// The signs that differ. Those of the query's large values count three times.
#[inline(always)]
pub fn distance([signs, large]: &[Plane; 2], theirs: &Plane) -> u32 {
    let word = |plane: &Plane, at: usize| u64::from_ne_bytes(plane.as_chunks().0[at]);
    let of_word = |at: usize| {
        let differing = word(signs, at) ^ word(theirs, at);
        differing.count_ones() + 2 * (differing & word(large, at)).count_ones()
    };
    (0..PLANE_BYTES / 8).map(of_word).sum()
}
