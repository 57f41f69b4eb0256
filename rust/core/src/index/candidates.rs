//! A search of some archives, from a query to its candidates.

use std::sync::Arc;

use rayon::prelude::*;

use super::crowds::{MOST_WEIGHED, keep_closest};
use super::limit::{self, IsLeftOut, MOST_PER_REGION, RankedHit};
use super::query::{Counts, QueryPrints, look_up};
use super::retrieve::{self, Hit, REGION_WORDS};
use super::screening::{Candidate, Lead, follow};
use super::snapshot::OpenSegment;
use super::{Background, KeptBlocks, Snapshot};
use crate::Result;
use crate::align::Suspect;
use crate::text::Analysis;

/// An archive of up to this many blocks is aligned in full, which takes about as long as a lookup.
const SMALL_ARCHIVE: usize = 32;

#[derive(Clone, Copy)]
pub struct SearchOptions<'a> {
    /// Drop the documents whose retrieved blocks share no passage with the query.
    pub screen: bool,
    /// Given where the first archive is a set that is compared with itself. Where very many of its
    /// texts share a passage, only the closest few are candidates.
    pub in_set: Option<&'a KeptBlocks>,
    pub is_left_out: IsLeftOut<'a>,
}

pub struct Retrieval {
    pub candidates: Vec<Candidate>,
    pub background: Background,
    /// Some region of the query had more blocks than are kept.
    pub limited: bool,
    /// When searching a part: its best claims in each region, from which the whole's cutoffs follow.
    pub ranked_hits: Vec<RankedHit>,
}

/// What a part of an archive must know of the whole, to find what a search of the whole would.
pub struct ArchiveTotals {
    pub counts: Counts,
    pub cutoffs: Vec<RankedHit>,
}

fn segments_of(archives: &[&Snapshot]) -> Vec<Arc<OpenSegment>> {
    archives.iter().flat_map(|archive| archive.segments.clone()).collect()
}

fn analysis_of(archives: &[&Snapshot]) -> Analysis {
    let analysis = archives.first().map_or(Analysis::Current, |first| first.analysis);
    assert!(archives.iter().all(|archive| archive.analysis == analysis), "mixed analyses");
    analysis
}

/// A part's share of the whole's counts.
pub fn count(suspect: &Suspect, archives: &[&Snapshot]) -> Result<Counts> {
    let query = QueryPrints::new(suspect, analysis_of(archives));
    Counts::new(&query, &look_up(&query, &segments_of(archives))?)
}

/// Searches several archives of one analysis as if they were one.
pub fn candidates(
    suspect: &Suspect,
    archives: &[&Snapshot],
    options: SearchOptions,
    totals: Option<&ArchiveTotals>,
) -> Result<Retrieval> {
    let segments = segments_of(archives);
    let query = QueryPrints::new(suspect, analysis_of(archives));
    let terms = look_up(&query, &segments)?;
    let own_counts = Counts::new(&query, &terms)?;
    let counts = totals.map_or(&own_counts, |totals| &totals.counts);
    let background = Background::new(&query.values, counts);
    if counts.blocks <= SMALL_ARCHIVE {
        let every = segments.iter().enumerate().flat_map(|(segment, open)| {
            open.reader.doc_ids_alive().map(move |block| Lead { segment, block, near: vec![] })
        });
        let candidates = follow(
            suspect,
            &segments,
            every.collect(),
            SearchOptions { screen: false, ..options },
        )?;
        return Ok(Retrieval { candidates, background, limited: false, ranked_hits: Vec::new() });
    }

    let given_cutoffs = totals.map(|totals| &totals.cutoffs[..]);
    let scoring = retrieve::Scoring::new(&query, counts);
    let in_set = |segment| options.in_set.is_some_and(|kept| kept.covers(segment));
    let scored = terms.par_iter().enumerate().map(|(segment, terms)| match in_set(segment) {
        true => retrieve::score(&scoring, terms, MOST_WEIGHED, None),
        false => retrieve::score(&scoring, terms, MOST_PER_REGION + 1, options.is_left_out),
    });
    let mut hits: Vec<(usize, Hit)> = (scored.collect::<Result<Vec<_>>>()?.into_iter().enumerate())
        .flat_map(|(segment, hits)| hits.into_iter().map(move |hit| (segment, hit)))
        .collect();
    for (segment, open) in segments.iter().enumerate() {
        let same = open.tagged(&query.wording_tag)?.into_iter();
        hits.extend(same.map(|block| (segment, Hit { block, region: 0, gain: f32::MAX })));
    }
    hits.sort_unstable_by_key(|(_, hit)| hit.region);
    let (mut members, mut hits): (Vec<_>, Vec<_>) = hits.into_iter().partition(|hit| in_set(hit.0));
    let (limited, ranked_hits) = apply_limit(&mut hits, &segments, options, given_cutoffs)?;
    let limited = keep_closest(&mut members, &segments)? || limited;
    hits.append(&mut members);
    let candidates = follow(suspect, &segments, leads(hits), options)?;
    Ok(Retrieval { candidates, background, limited, ranked_hits })
}

/// Drops the hits that miss the given cutoffs, or else those that follow from the hits themselves.
fn apply_limit(
    hits: &mut Vec<(usize, Hit)>,
    segments: &[Arc<OpenSegment>],
    options: SearchOptions,
    given: Option<&[RankedHit]>,
) -> Result<(bool, Vec<RankedHit>)> {
    let (mut kept, mut ranked_hits, mut limited) = (Vec::new(), Vec::new(), false);
    for region in hits.chunk_by(|x, y| x.1.region == y.1.region) {
        // Ranks cost a read, so they are only fetched where they can matter.
        if given.is_none() && region.len() <= MOST_PER_REGION {
            kept.extend_from_slice(region);
            continue;
        }
        let ranked_hit = |&(segment, hit): &(usize, Hit)| {
            let ranked_hit = RankedHit::of(
                &segments[segment],
                hit.block,
                hit.region,
                hit.gain,
                options.is_left_out,
            )?;
            Ok((ranked_hit, (segment, hit)))
        };
        let mut ranked = region.iter().map(ranked_hit).collect::<Result<Vec<_>>>()?;
        if ranked.len() > MOST_PER_REGION {
            ranked.select_nth_unstable_by(MOST_PER_REGION, |x, y| x.0.order(&y.0));
            ranked.truncate(MOST_PER_REGION + 1);
        }
        let own = limit::cutoffs(ranked.iter().map(|(ranked_hit, _)| *ranked_hit).collect());
        limited |= !own.is_empty();
        let cutoffs = given.filter(|given| !given.is_empty()).unwrap_or(&own);
        kept.extend(
            ranked.iter().filter(|(ranked_hit, _)| ranked_hit.makes(cutoffs)).map(|(_, hit)| *hit),
        );
        ranked_hits.extend(ranked.iter().map(|(ranked_hit, _)| *ranked_hit));
    }
    *hits = kept;
    Ok((limited, if given.is_some() { ranked_hits } else { Vec::new() }))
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
