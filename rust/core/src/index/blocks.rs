//! Cuts a document into blocks. A book then collects no more chance hits than an essay.

use crate::interrupt;
use std::io;

use rayon::prelude::*;

use super::fingerprints::{fingerprints, wording_tag};
use super::record::compress;
use crate::text::{hash, words};

pub const BLOCK_WORDS: usize = 2000;
/// Each block repeats the start of the next, so a short passage lies whole in one of them.
pub const OVERLAP_WORDS: usize = 100;

pub struct NewDocument<'a> {
    pub text: &'a str,
    pub header: &'a [u8],
    /// Tags that start with a byte under 2 are the index's own. Documents that are added one after
    /// another with the same first tag stay in one segment, and can be erased at the cost of one.
    pub tags: Vec<Vec<u8>>,
    /// Stands for the document's identity where a tie must be broken.
    pub rank: u64,
    /// Empty unless the archive keeps them.
    pub sketches: &'a [u8],
}

pub struct Block {
    pub compressed: Vec<u8>,
    /// The bytes of text before the next block starts.
    pub owned: usize,
    pub fingerprints: Vec<u32>,
    pub rank: u64,
}

pub struct Prepared<'a> {
    pub header: &'a [u8],
    pub tags: Vec<Vec<u8>>,
    pub blocks: Vec<Block>,
    pub sketches: &'a [u8],
}

pub fn prepare<'a>(document: &NewDocument<'a>) -> io::Result<Prepared<'a>> {
    let text = document.text;
    let words = words(text);
    let count = words.len().saturating_sub(OVERLAP_WORDS).div_ceil(BLOCK_WORDS).max(1);
    let byte_of = |word: usize| match words.get(word) {
        _ if word == 0 => 0,
        Some(word) => word.start as usize,
        None => text.len(),
    };
    let block = |ordinal: usize| {
        interrupt::check();
        let first = ordinal * BLOCK_WORDS;
        let end = words.len().min(first + BLOCK_WORDS + OVERLAP_WORDS).max(1);
        let owned_end =
            if ordinal + 1 == count { text.len() } else { byte_of(first + BLOCK_WORDS) };
        let block_words = words.get(first..end).unwrap_or_default();
        Ok(Block {
            compressed: compress(&text[byte_of(first)..byte_of(end)])?,
            owned: owned_end - byte_of(first),
            fingerprints: fingerprints(block_words).iter().map(|print| print.value).collect(),
            rank: hash::step(document.rank, ordinal as u64),
        })
    };
    Ok(Prepared {
        header: document.header,
        sketches: document.sketches,
        tags: document.tags.iter().cloned().chain([wording_tag(&words)]).collect(),
        blocks: (0..count).into_par_iter().with_min_len(4).map(block).collect::<io::Result<_>>()?,
    })
}
