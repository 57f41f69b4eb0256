//! Matching by meaning. The vectors come from a model, which is the caller's.
//!
//! A text is cut into `units` of about a sentence. An archive keeps a `sketch` of every window of
//! three, which finds the places worth a closer look. There, close vectors give `links`, and links
//! that follow one another give `chains`.

mod chains;
mod links;
pub mod sketch;
#[cfg(test)]
mod twins;
mod units;

pub use chains::{Chain, chains};
pub use links::{Link, Units, links};
pub use units::{letter_share, unit_length, unit_text, units};

pub const DIMENSIONS: usize = 384;
pub type Vector = [f32; DIMENSIONS];

#[inline]
pub fn dot(x: &Vector, y: &Vector) -> f32 {
    // Separate sums can be added at once, and their fixed order gives every machine the same result.
    let mut sums = [0.0; 16];
    for (x, y) in x.as_chunks::<16>().0.iter().zip(y.as_chunks::<16>().0) {
        (0..16).for_each(|lane| sums[lane] += x[lane] * y[lane]);
    }
    sums.iter().sum()
}

pub fn normalised(vector: Vector) -> Vector {
    let length = dot(&vector, &vector).sqrt().max(1e-12);
    vector.map(|value| value / length)
}
