//! From retrieved blocks to the documents that are worth aligning in full.

use std::sync::Arc;

use rayon::prelude::*;
use tantivy::DocId;

use super::blocks::BLOCK_WORDS;
use super::fingerprints::wording_tag;
use super::retrieve::{self, Counts, Hit, Query, REGION_WORDS};
use super::snapshot::OpenSegment;
use super::{Snapshot, Stored};
use crate::Result;
use crate::align::{Passage, Screen, Suspect, align};
use crate::text::Analysed;

/// The most blocks kept for one region of the query. Counting per region keeps mass copies of one
/// paragraph from pushing out the source of another.
const MOST_PER_REGION: usize = 1000;
/// An archive of up to this many blocks is aligned in full in a few milliseconds.
const SMALL_ARCHIVE: usize = 256;

#[derive(Clone, Copy)]
pub struct Effort {
    /// Return every document of an archive so small that aligning them all is quick.
    pub all_if_small: bool,
    /// Drop the documents whose retrieved blocks share no passage with the query.
    pub screen: bool,
}

pub struct Candidate {
    pub stored: Stored,
    /// Kept from screening, when the block was the whole document.
    analysed: Option<Analysed>,
}

impl Candidate {
    /// Aligns the whole document, so a lookup gives the passages that a direct comparison gives.
    pub fn align(&self, suspect: &Suspect) -> Result<Vec<Passage>> {
        Ok(match &self.analysed {
            Some(analysed) => align(suspect, analysed),
            None => align(suspect, &Analysed::new(self.stored.text()?)),
        })
    }
}

pub struct Found {
    pub candidates: Vec<Candidate>,
    /// Some region of the query had more blocks than are kept.
    pub limited: bool,
}

/// A block to look at, and the words of the query near which it scored.
struct Lead {
    segment: usize,
    block: DocId,
    near: Vec<usize>,
}

/// Searches several archives as if they were one.
pub fn candidates(suspect: &Suspect, archives: &[&Snapshot], effort: Effort) -> Result<Found> {
    let segments: Vec<_> = archives.iter().flat_map(|archive| archive.segments.clone()).collect();
    let blocks: usize = archives.iter().map(|archive| archive.blocks()).sum();
    if effort.all_if_small && blocks <= SMALL_ARCHIVE {
        let every = segments.iter().enumerate().flat_map(|(segment, open)| {
            open.reader.doc_ids_alive().map(move |block| Lead { segment, block, near: vec![] })
        });
        let candidates = follow(suspect, &segments, every.collect(), false)?;
        return Ok(Found { candidates, limited: false });
    }

    let query = Query::new(suspect);
    let terms = retrieve::look_up(&query, &segments)?;
    let counts = Counts::new(&query, &terms);
    let scored = terms.par_iter().map(|terms| retrieve::score(&query, &counts, terms));
    let mut hits: Vec<(usize, Hit)> = (scored.collect::<Result<Vec<_>>>()?.into_iter().enumerate())
        .flat_map(|(segment, hits)| hits.into_iter().map(move |hit| (segment, hit)))
        .collect();
    let wording = wording_tag(&suspect.analysed.words);
    for (segment, open) in segments.iter().enumerate() {
        let same = open.tagged(&wording)?.into_iter();
        hits.extend(same.map(|block| (segment, Hit { block, region: 0, gain: f32::MAX })));
    }
    let limited = keep_best_per_region(&mut hits, &segments)?;
    let candidates = follow(suspect, &segments, leads(hits), effort.screen)?;
    Ok(Found { candidates, limited })
}

fn keep_best_per_region(
    hits: &mut Vec<(usize, Hit)>,
    segments: &[Arc<OpenSegment>],
) -> Result<bool> {
    if hits.len() <= MOST_PER_REGION {
        return Ok(false);
    }
    hits.sort_unstable_by(|(_, x), (_, y)| x.region.cmp(&y.region).then(y.gain.total_cmp(&x.gain)));
    let mut kept = Vec::new();
    for region in hits.chunk_by(|x, y| x.1.region == y.1.region) {
        let Some((_, first_out)) = region.get(MOST_PER_REGION) else {
            kept.extend_from_slice(region);
            continue;
        };
        let better = region.partition_point(|(_, hit)| hit.gain > first_out.gain);
        kept.extend_from_slice(&region[..better]);
        // Ties go by the documents' identity, never by where they happen to be stored.
        let rank = |&(segment, hit): &(usize, Hit)| {
            Ok((segments[segment].record(hit.block, |record| Some(record.rank))?, segment, hit))
        };
        let tied = region[better..].iter().take_while(|(_, hit)| hit.gain == first_out.gain);
        let mut tied = tied.map(rank).collect::<Result<Vec<_>>>()?;
        tied.sort_unstable_by_key(|&(rank, ..)| rank);
        kept.extend(tied[..MOST_PER_REGION - better].iter().map(|&(_, at, hit)| (at, hit)));
    }
    let limited = kept.len() < hits.len();
    *hits = kept;
    Ok(limited)
}

fn leads(mut hits: Vec<(usize, Hit)>) -> Vec<Lead> {
    hits.sort_unstable_by_key(|&(segment, hit)| (segment, hit.block, hit.region));
    let lead = |same: &[(usize, Hit)]| Lead {
        segment: same[0].0,
        block: same[0].1.block,
        near: same.iter().map(|(_, hit)| (hit.region * REGION_WORDS) as usize).collect(),
    };
    hits.chunk_by(|x, y| (x.0, x.1.block) == (y.0, y.1.block)).map(lead).collect()
}

/// The documents behind the leads, which are sorted, each once.
fn follow(
    suspect: &Suspect,
    segments: &[Arc<OpenSegment>],
    leads: Vec<Lead>,
    screen: bool,
) -> Result<Vec<Candidate>> {
    let screen = screen.then(|| Screen::new(suspect));
    let check = |lead: Lead| {
        let segment = &segments[lead.segment];
        let (ordinal, blocks, text) = segment.record(lead.block, |record| {
            let text = if screen.is_some() { Some(record.text()?) } else { None };
            Some((record.ordinal, record.blocks as usize, text))
        })?;
        let analysed = text.map(Analysed::new);
        if let Some((screen, block)) = screen.as_ref().zip(analysed.as_ref()) {
            let source_words = block.words.len() + blocks.saturating_sub(1) * BLOCK_WORDS;
            if !screen.passes(&lead.near, &block.words, source_words) {
                return Ok(None);
            }
        }
        let stored = Stored::at(segment, lead.block.wrapping_sub(ordinal))?;
        Ok(Some(Candidate { stored, analysed: analysed.filter(|_| blocks == 1) }))
    };
    let checked = leads.into_par_iter().with_max_len(1).map(check).filter_map(Result::transpose);
    let mut candidates = checked.collect::<Result<Vec<_>>>()?;
    candidates.dedup_by(|x, y| x.stored.key == y.stored.key);
    Ok(candidates)
}
