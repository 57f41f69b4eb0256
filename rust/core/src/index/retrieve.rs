//! Scores blocks by their best local run of shared fingerprints.
//!
//! Rarity comes from the whole archive, so there are two rounds: count, then score.

use tantivy::DocId;

use super::fingerprints::Fingerprint;
use super::limit::{IsLeftOut, RankedHit};
use super::query::{Counts, QueryPrints, Terms};
use crate::{Result, interrupt};

/// Stands in for text that the archive lacks, so that a hit counts in a tiny archive too.
const UNSEEN_BLOCKS: f32 = 1000.0;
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
/// The score that makes a block a candidate: so many times the rarest fingerprint's weight, but at
/// most so much above it, which keeps the chance candidates of a large archive about constant.
const NEEDED: f32 = 1.7;
const MOST_ABOVE_RAREST: f32 = 5.5;
/// A small search can afford more false candidates, and so needs less. Its size is the query's
/// fingerprints times the archive's blocks.
const NEEDED_IF_SMALL: f32 = 0.5;
const SMALL_TO_LARGE: (f32, f32) = (1e5, 2e6);
/// A topic's terms come up again and again. Within this many fingerprints of its last use, one
/// gains only this share.
const RECENT: u32 = 100;
const REPEAT_SHARE: f32 = 0.2;
/// The share of a query's fingerprints that a block holds by chance: in a mixed archive, and in one
/// on the query's own subject. The other pairs of constants go from the first case to the second.
const HIT_RATE: (f32, f32) = (0.004, 0.007);
/// A fingerprint adds at most this to it, so that a mass copy is not taken for a subject.
const MOST_HIT_RATE: f32 = 0.05;
const STRICTNESS: (f32, f32) = (1.0, 1.5);
/// What a block loses for each fingerprint of the query since its last hit.
const DECAY: (f32, f32) = (0.3, 0.5);
/// The least that a hit gains, in units of the rarest one's weight. Hits in a row are seldom chance.
const FLOOR: (f32, f32) = (1.0 / 3.0, 0.0);
const FLOOR_IN_A_ROW: f32 = 0.5;
/// Near hits that are in about equally many blocks are in the same blocks: a passage that many share.
/// Such a hit has this floor, if there are at least this many and they differ by one in this many.
const FLOOR_IF_SHARED: f32 = 0.8;
const MANY_BLOCKS: u32 = 20;
const EQUAL_ONE_IN: u32 = 16;
/// Hits are credited to stretches of the query this many words long.
pub const REGION_WORDS: u32 = 32;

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

fn needed(fingerprints: usize, blocks: usize) -> f32 {
    let (full, (small, large)) = ((blocks as f32 + UNSEEN_BLOCKS).ln(), SMALL_TO_LARGE);
    let size = (fingerprints as f32 * blocks as f32 / small).ln() / (large / small).ln();
    let share = NEEDED_IF_SMALL + size.clamp(0.0, 1.0) * (NEEDED - NEEDED_IF_SMALL);
    (share * full).min(full + MOST_ABOVE_RAREST)
}

/// From 0 for a mixed archive to 1 for one on the query's subject.
fn kinship(query: &QueryPrints, counts: &Counts) -> f32 {
    let rate = |&(_, place): &(Fingerprint, u32)| {
        let others = counts.holding[place as usize].saturating_sub(1) as f32;
        (others / (counts.blocks as f32 + UNSEEN_BLOCKS)).min(MOST_HIT_RATE)
    };
    let rate = query.prints.iter().map(rate).sum::<f32>() / query.prints.len().max(1) as f32;
    ((rate - HIT_RATE.0) / (HIT_RATE.1 - HIT_RATE.0)).clamp(0.0, 1.0)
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

/// A fingerprint that is worth reading.
struct Step {
    /// Among all the query's, from 1.
    number: u32,
    value: u32,
    place: u32,
    region: u32,
    holding: u32,
    /// What a hit gains: alone, right after another, and in a passage that many share.
    gains: [f32; 3],
}

/// How a query is scored in an archive. It is the same for every segment.
pub struct Scoring {
    steps: Vec<Step>,
    needed: f32,
    decay: f32,
}

impl Scoring {
    pub fn new(query: &QueryPrints, counts: &Counts) -> Self {
        let full = (counts.blocks as f32 + UNSEEN_BLOCKS).ln();
        let kinship = kinship(query, counts);
        let between = |(mixed, one_subject): (f32, f32)| mixed + kinship * (one_subject - mixed);
        let needed = needed(query.prints.len(), counts.blocks) * between(STRICTNESS);
        let (decay, floors) = (between(DECAY), [between(FLOOR), FLOOR_IN_A_ROW, FLOOR_IF_SHARED]);
        let common = COMMON_BLOCKS.max(counts.blocks / COMMON_ONE_IN) as u32;
        let mut last_use = vec![None; query.values.len()];
        let (mut steps, mut last_holding, mut in_a_run) = (Vec::new(), 0, 0);
        for (number, &(print, place)) in (1u32..).zip(&query.prints) {
            let holding = counts.holding[place as usize];
            let is_run = is_shared(std::mem::replace(&mut last_holding, holding), holding);
            in_a_run = if is_run { in_a_run + 1 } else { 0 };
            let is_read = holding <= common || {
                let is_sampled =
                    in_a_run < READ_IN_A_ROW || in_a_run % (holding / COMMON_BLOCKS as u32) == 0;
                is_sampled && is_mass_copied(query, counts, number as usize - 1)
            };
            if holding == 0 || !is_read {
                continue;
            }
            let rarity = full - (holding as f32).ln();
            let last = last_use[place as usize].replace(number);
            let is_repeat = last.is_some_and(|last| number - last <= RECENT);
            let share =
                if print.light { 0.5 } else { 1.0 } * if is_repeat { REPEAT_SHARE } else { 1.0 };
            let gains = floors.map(|low| rarity.max(low * full) * share);
            let (value, region) = (print.value, print.position / REGION_WORDS);
            steps.push(Step { number, value, place, region, holding, gains });
        }
        Self { steps, needed, decay }
    }
}

/// The hits in one segment. Of each region it gives at most the best `most`.
pub fn score(
    scoring: &Scoring,
    terms: &Terms,
    most: usize,
    is_left_out: IsLeftOut,
) -> Result<Vec<Hit>> {
    let (&Scoring { needed, decay, .. }, segment) = (scoring, terms.segment);
    let mut running = vec![Running::default(); segment.reader.max_doc() as usize];
    let (mut hits, mut gaining) = (Vec::new(), Vec::new());
    for steps in scoring.steps.chunk_by(|x, y| x.region == y.region) {
        interrupt::check();
        segment.preload(steps.iter().map(|step| &terms.found[step.place as usize]));
        for &Step { number, value, place, holding, gains: [alone, in_a_row, shared], .. } in steps {
            let found = terms.found[place as usize].clone();
            if found.is_empty() {
                continue;
            }
            segment.read(value, found, |block| {
                let state = &mut running[block as usize];
                let faded = state.score - decay * (number + 1 - state.next) as f32;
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
        let region = steps[0].region;
        if gaining.len() > most {
            let ranked_hit = |&block: &DocId| {
                let gain = running[block as usize].gained;
                Ok((RankedHit::of(segment, block, region, gain, is_left_out)?, block))
            };
            let mut ranked = gaining.iter().map(ranked_hit).collect::<Result<Vec<_>>>()?;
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
    use crate::align::Suspect;
    use crate::index::fingerprints::fingerprints;
    use crate::index::query::look_up;
    use crate::index::{NewDocument, Store};
    use crate::text::{Analysed, Analysis, words};

    #[test]
    fn scoring_through_the_index_agrees_with_scoring_each_text() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut text = |length| -> String {
            (0..length).map(|_| format!("{:04}x ", random.usize(..90))).collect()
        };
        let common = text(12);
        let texts: Vec<String> =
            (0..300).map(|n| text(150) + if n % 4 == 0 { &common } else { "" }).collect();
        let store = Store::in_memory(false).unwrap();
        let mut writer = store.writer().unwrap();
        let documents = texts.iter().map(|text| NewDocument {
            text,
            header: b"",
            tags: vec![],
            rank: 0,
            sketches: b"",
        });
        writer.add(&documents.collect::<Vec<_>>()).unwrap();
        writer.commit().unwrap();
        let snapshot = store.snapshot().unwrap();
        let held: Vec<BTreeSet<u32>> = (texts.iter())
            .map(|text| fingerprints(&words(text)).iter().map(|print| print.value).collect())
            .collect();

        let suspect = Suspect::new(Analysed::new(text(300) + &common + &texts[5][..120]), &[]);
        let (full, prints) = (1300f32.ln(), fingerprints(&suspect.analysed.words));
        let holders = |value| held.iter().filter(|other| other.contains(value)).count() as f32;
        let rates =
            prints.iter().map(|print| (holders(&print.value) - 1.0).clamp(0.0, 65.0) / 1300.0);
        assert!(rates.sum::<f32>() / prints.len() as f32 > HIT_RATE.1);
        let mut expected = BTreeSet::new();
        for (block, values) in held.iter().enumerate() {
            let (mut score, mut hit_last, mut last_holding) = (0.0f32, false, 0);
            for (number, print) in prints.iter().enumerate() {
                let recent = &prints[number.saturating_sub(RECENT as usize)..number];
                let is_repeat = recent.iter().any(|other| other.value == print.value);
                score = (score - DECAY.1).max(0.0);
                let mut floor = full * if hit_last { FLOOR_IN_A_ROW } else { FLOOR.1 };
                hit_last = values.contains(&print.value);
                if hit_last {
                    let holding = held.iter().filter(|other| other.contains(&print.value)).count();
                    if score > 0.0 && is_shared(last_holding, holding as u32) {
                        floor = full * FLOOR_IF_SHARED;
                    }
                    last_holding = holding as u32;
                    let gain = (full - (holding as f32).ln()).max(floor);
                    score += gain * if is_repeat { REPEAT_SHARE } else { 1.0 };
                    if score >= needed(prints.len(), 300) * STRICTNESS.1 {
                        expected.insert((block as DocId, print.position / REGION_WORDS));
                    }
                }
            }
        }
        let query = QueryPrints::new(&suspect, Analysis::Current);
        let terms = look_up(&query, &snapshot.segments).unwrap();
        let scoring = Scoring::new(&query, &Counts::new(&query, &terms).unwrap());
        let hits = score(&scoring, &terms[0], usize::MAX, None).unwrap();
        assert!(expected.iter().any(|&(block, _)| block == 5));
        assert_eq!(
            hits.iter().map(|hit| (hit.block, hit.region)).collect::<BTreeSet<_>>(),
            expected
        );
    }
}
