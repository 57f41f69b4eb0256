//! A query's fingerprints, and how many blocks hold each.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::fingerprints::{Fingerprint, fingerprints, wording_tag};
use super::snapshot::OpenSegment;
use crate::Result;
use crate::align::Suspect;
use crate::text::{Analysis, words_under};

/// A document's fingerprints.
pub struct QueryPrints {
    /// In text order, each with its place in `values`.
    pub prints: Vec<(Fingerprint, u32)>,
    /// Distinct and sorted, which is the order that a segment's table has.
    pub values: Vec<u32>,
    pub wording_tag: Vec<u8>,
}

impl QueryPrints {
    pub fn new(suspect: &Suspect, analysis: Analysis) -> Self {
        let own = &suspect.analysed.words;
        let older =
            (analysis != Analysis::Current).then(|| words_under(&suspect.analysed.text, analysis));
        let mut prints = fingerprints(older.as_ref().unwrap_or(own));
        if let Some(older) = &older {
            for print in &mut prints {
                let start = older[print.position as usize].start;
                print.position = own.partition_point(|word| word.start <= start).max(1) as u32 - 1;
            }
        }
        let mut prints: Vec<_> = (prints.into_iter())
            .filter(|print| suspect.is_sought(print.position))
            .map(|print| (print, 0))
            .collect();
        let mut order: Vec<_> = prints.iter().map(|(print, _)| print.value).zip(0u32..).collect();
        order.sort_unstable();
        let mut values = Vec::with_capacity(order.len());
        for (value, index) in order {
            if values.last() != Some(&value) {
                values.push(value);
            }
            prints[index as usize].1 = values.len() as u32 - 1;
        }
        Self { prints, values, wording_tag: wording_tag(older.as_ref().unwrap_or(own)) }
    }
}

/// Where one segment has each of a query's fingerprints.
pub struct Terms<'a> {
    pub(super) segment: &'a OpenSegment,
    pub found: Vec<Range<u32>>,
}

pub fn look_up<'a>(
    query: &QueryPrints,
    segments: &'a [Arc<OpenSegment>],
) -> Result<Vec<Terms<'a>>> {
    let in_segment =
        |segment: &'a Arc<OpenSegment>| Ok(Terms { segment, found: segment.find(&query.values)? });
    segments.par_iter().map(in_segment).collect()
}

/// How many blocks an archive has, and how many hold each of a query's fingerprints.
pub struct Counts {
    pub blocks: usize,
    pub holding: Vec<u32>,
}

impl Counts {
    pub fn new(query: &QueryPrints, segments: &[Terms]) -> Result<Self> {
        let mut holding = vec![0; query.values.len()];
        for Terms { segment, found } in segments {
            if segment.reader.has_deletes() {
                for ((total, found), &value) in holding.iter_mut().zip(found).zip(&query.values) {
                    segment.read(value, found.clone(), |_| *total += 1)?;
                }
            } else {
                holding.iter_mut().zip(found).for_each(|(all, own)| *all += own.end - own.start);
            }
        }
        let blocks = segments.iter().map(|found| found.segment.reader.num_docs() as usize).sum();
        Ok(Self { blocks, holding })
    }
}
