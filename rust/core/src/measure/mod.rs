//! Similarity measures over sequences of word hashes.

pub mod tiling;
