//! Scores blocks by their best local run of shared fingerprints.
//!
//! Rarity comes from the whole archive, so there are two rounds: count, then score.

use std::sync::Arc;

use rayon::prelude::*;
use tantivy::DocId;
use tantivy::postings::{BlockSegmentPostings, TermInfo};

use super::fingerprints::{Fingerprint, fingerprints, wording_tag};
use super::limit::{IsLeftOut, Standing};
use super::snapshot::OpenSegment;
use crate::align::Suspect;
use crate::text::{Analysis, words_under};
use crate::{Result, interrupt};

/// Stands in for text that the archive lacks, so that a hit counts in a tiny archive too.
pub const UNSEEN_BLOCKS: f32 = 1000.0;
/// A fingerprint in more blocks than both limits is slow to read, and by itself says nothing.
const COMMON_BLOCKS: usize = 2000;
const COMMON_ONE_IN: usize = 50;
/// It is read all the same where this many others within this distance are about as common, since
/// that is what a passage looks like that all those blocks hold.
const EQUAL_NEIGHBOURS: usize = 2;
const NEIGHBOURHOOD: usize = 4;
/// Such fingerprints in a row lead to the same blocks. After this many, only a sample is read,
/// which thins as the copies grow.
const READ_IN_A_ROW: u32 = 8;
/// In units of the rarest fingerprint's weight: the score that makes a block a candidate, and the
/// least that a hit gains. The floors keep mass copies findable; hits in a row are seldom chance.
const NEEDED: f32 = 1.7;
/// A small search can afford more false candidates, and so needs less. Its size is the query's
/// fingerprints times the archive's blocks.
const NEEDED_IF_SMALL: f32 = 0.5;
const SMALL_TO_LARGE: (f32, f32) = (1e5, 2e6);
/// A topic's terms come up again and again. Within this many fingerprints of its last use, one
/// gains only this share.
const RECENT: u32 = 100;
const REPEAT_SHARE: f32 = 0.2;
const FLOOR: f32 = 1.0 / 3.0;
const FLOOR_IN_A_ROW: f32 = 0.5;
/// Near hits that are in about equally many blocks are in the same blocks: a passage that many share.
/// Such a hit has this floor, if there are at least this many and they differ by one in this many.
const FLOOR_IF_SHARED: f32 = 0.8;
const MANY_BLOCKS: u32 = 20;
const EQUAL_ONE_IN: u32 = 16;
/// What a block loses for each fingerprint of the query since its last hit.
const DECAY: f32 = 0.3;
/// Hits are credited to stretches of the query this many words long.
pub const REGION_WORDS: u32 = 32;

/// A document's fingerprints.
pub struct QueryPrints {
    /// In text order, each with its place in `values`.
    prints: Vec<(Fingerprint, u32)>,
    /// Distinct and sorted, which is the order that the term dictionaries are quickest in.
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
            .filter(|print| suspect.is_counted(print.position as usize))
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

/// A query's terms in one segment, each with its number of live blocks.
pub struct Terms<'a> {
    segment: &'a OpenSegment,
    terms: Vec<Option<(TermInfo, u32)>>,
}

pub fn look_up<'a>(
    query: &QueryPrints,
    segments: &'a [Arc<OpenSegment>],
) -> Result<Vec<Terms<'a>>> {
    let in_segment = |segment: &'a Arc<OpenSegment>| {
        let find = |cursor: &mut BlockSegmentPostings, &value: &u32| {
            interrupt::check();
            let Some(term) = segment.term(value)? else { return Ok(None) };
            let mut live = term.doc_freq;
            if segment.reader.has_deletes() {
                live = 0;
                segment.read(segment.field_of(value), &term, cursor, |_| live += 1)?;
            }
            Ok(Some((term, live)))
        };
        let values = query.values.par_iter().with_min_len(512);
        let terms = values.map_init(BlockSegmentPostings::empty, find).collect::<Result<_>>()?;
        Ok(Terms { segment, terms })
    };
    segments.par_iter().map(in_segment).collect()
}

/// How many blocks an archive has, and how many hold each of a query's fingerprints.
pub struct Counts {
    pub blocks: usize,
    pub holding: Vec<u32>,
}

impl Counts {
    pub fn new(query: &QueryPrints, segments: &[Terms]) -> Self {
        let mut holding = vec![0; query.values.len()];
        for found in segments {
            for (total, term) in holding.iter_mut().zip(&found.terms) {
                *total += term.as_ref().map_or(0, |(_, live)| *live);
            }
        }
        let blocks = segments.iter().map(|found| found.segment.reader.num_docs() as usize).sum();
        Self { blocks, holding }
    }
}

/// A block that scored high enough in one region of the query, and what it gained there.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub block: DocId,
    pub region: u32,
    pub gain: f32,
}

#[derive(Clone, Copy, Default)]
struct Running {
    score: f32,
    /// The number of the query fingerprint after the last hit.
    next: u32,
    /// How many blocks hold the last hit's fingerprint.
    holding: u32,
    /// What it has gained in this region while its score was high enough.
    gained: f32,
}

fn needed_share(fingerprints: usize, blocks: usize) -> f32 {
    let (small, large) = SMALL_TO_LARGE;
    let size = (fingerprints as f32 * blocks as f32 / small).ln() / (large / small).ln();
    NEEDED_IF_SMALL + size.clamp(0.0, 1.0) * (NEEDED - NEEDED_IF_SMALL)
}

fn is_shared(last: u32, holding: u32) -> bool {
    holding >= MANY_BLOCKS && EQUAL_ONE_IN * last.abs_diff(holding) <= holding
}

fn is_mass_copied(query: &QueryPrints, counts: &Counts, index: usize) -> bool {
    let holding = |&(_, place): &(Fingerprint, u32)| counts.holding[place as usize];
    let near =
        index.saturating_sub(NEIGHBOURHOOD)..query.prints.len().min(index + NEIGHBOURHOOD + 1);
    let own = holding(&query.prints[index]);
    query.prints[near].iter().filter(|print| is_shared(holding(print), own)).count()
        > EQUAL_NEIGHBOURS
}

/// The hits in one segment. Of each region it gives at most the best `most`.
pub fn score(
    query: &QueryPrints,
    counts: &Counts,
    found: &Terms,
    most: usize,
    is_left_out: IsLeftOut,
) -> Result<Vec<Hit>> {
    let full = (counts.blocks as f32 + UNSEEN_BLOCKS).ln();
    let needed = full * needed_share(query.prints.len(), counts.blocks);
    let mut last_use = vec![None; query.values.len()];
    let common = COMMON_BLOCKS.max(counts.blocks / COMMON_ONE_IN) as u32;
    let segment = found.segment;
    let mut running = vec![Running::default(); segment.reader.max_doc() as usize];
    let mut cursor = BlockSegmentPostings::empty();
    let (mut hits, mut gaining, mut number) = (Vec::new(), Vec::new(), 0u32);
    let (mut last_holding, mut in_a_run) = (0, 0);
    let region_of = |(print, _): &(Fingerprint, u32)| print.position / REGION_WORDS;
    for prints in query.prints.chunk_by(|x, y| region_of(x) == region_of(y)) {
        interrupt::check();
        for &(print, place) in prints {
            number += 1;
            let holding = counts.holding[place as usize].max(1);
            let is_run = is_shared(std::mem::replace(&mut last_holding, holding), holding);
            in_a_run = if is_run { in_a_run + 1 } else { 0 };
            let Some((term, _)) = &found.terms[place as usize] else { continue };
            if holding > common {
                let is_sampled =
                    in_a_run < READ_IN_A_ROW || in_a_run % (holding / COMMON_BLOCKS as u32) == 0;
                if !(is_sampled && is_mass_copied(query, counts, number as usize - 1)) {
                    continue;
                }
            }
            let rarity = full - (holding as f32).ln();
            let last = last_use[place as usize].replace(number);
            let is_repeat = last.is_some_and(|last| number - last <= RECENT);
            let share =
                if print.light { 0.5 } else { 1.0 } * if is_repeat { REPEAT_SHARE } else { 1.0 };
            let [alone, in_a_row, shared] =
                [FLOOR, FLOOR_IN_A_ROW, FLOOR_IF_SHARED].map(|low| rarity.max(low * full) * share);
            segment.read(segment.field_of(print.value), term, &mut cursor, |block| {
                let state = &mut running[block as usize];
                let faded = state.score - DECAY * (number + 1 - state.next) as f32;
                let gain = match state.next == number {
                    _ if faded > 0.0 && is_shared(state.holding, holding) => shared,
                    true => in_a_row,
                    false => alone,
                };
                (state.score, state.next, state.holding) =
                    (faded.max(0.0) + gain, number + 1, holding);
                if state.score >= needed {
                    if state.gained == 0.0 {
                        gaining.push(block);
                    }
                    state.gained += gain;
                }
            })?;
        }
        let region = region_of(&prints[0]);
        if gaining.len() > most {
            let standing = |&block: &DocId| {
                let gain = running[block as usize].gained;
                Ok((Standing::of(segment, block, region, gain, is_left_out)?, block))
            };
            let mut ranked = gaining.iter().map(standing).collect::<Result<Vec<_>>>()?;
            ranked.select_nth_unstable_by(most, |x, y| x.0.order(&y.0));
            gaining = ranked.into_iter().map(|(_, block)| block).collect();
        }
        for (place, block) in gaining.drain(..).enumerate() {
            let gain = std::mem::take(&mut running[block as usize].gained);
            hits.extend((place < most).then_some(Hit { block, region, gain }));
        }
    }
    Ok(hits)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::index::{NewDocument, Store};
    use crate::text::{Analysed, words};

    #[test]
    fn scoring_through_the_index_agrees_with_scoring_each_text() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut text = |length| -> String {
            (0..length).map(|_| format!("{:04}x ", random.usize(..90))).collect()
        };
        let common = text(12);
        let texts: Vec<String> =
            (0..300).map(|n| text(150) + if n % 4 == 0 { &common } else { "" }).collect();
        let store = Store::in_memory().unwrap();
        let mut writer = store.writer().unwrap();
        let documents =
            texts.iter().map(|text| NewDocument { text, header: b"", tags: vec![], rank: 0 });
        writer.add(&documents.collect::<Vec<_>>()).unwrap();
        writer.commit().unwrap();
        let snapshot = store.snapshot().unwrap();
        let held: Vec<BTreeSet<u32>> = (texts.iter())
            .map(|text| fingerprints(&words(text)).iter().map(|print| print.value).collect())
            .collect();

        let suspect = Suspect::new(Analysed::new(text(300) + &common + &texts[5][..120]), &[]);
        let (full, prints) = (1300f32.ln(), fingerprints(&suspect.analysed.words));
        let mut expected = BTreeSet::new();
        for (block, values) in held.iter().enumerate() {
            let (mut score, mut hit_last, mut last_holding) = (0.0f32, false, 0);
            for (number, print) in prints.iter().enumerate() {
                let recent = &prints[number.saturating_sub(RECENT as usize)..number];
                let is_repeat = recent.iter().any(|other| other.value == print.value);
                score = (score - DECAY).max(0.0);
                let mut floor = full * if hit_last { FLOOR_IN_A_ROW } else { FLOOR };
                hit_last = values.contains(&print.value);
                if hit_last {
                    let holding = held.iter().filter(|other| other.contains(&print.value)).count();
                    if score > 0.0 && is_shared(last_holding, holding as u32) {
                        floor = full * FLOOR_IF_SHARED;
                    }
                    last_holding = holding as u32;
                    let gain = (full - (holding as f32).ln()).max(floor);
                    score += gain * if is_repeat { REPEAT_SHARE } else { 1.0 };
                    if score >= needed_share(prints.len(), 300) * full {
                        expected.insert((block as DocId, print.position / REGION_WORDS));
                    }
                }
            }
        }
        let query = QueryPrints::new(&suspect, Analysis::Current);
        let terms = look_up(&query, &snapshot.segments).unwrap();
        let hits =
            score(&query, &Counts::new(&query, &terms), &terms[0], usize::MAX, None).unwrap();
        assert!(expected.iter().any(|&(block, _)| block == 5));
        assert_eq!(
            hits.iter().map(|hit| (hit.block, hit.region)).collect::<BTreeSet<_>>(),
            expected
        );
    }
}
