//! The limit on candidates. It is counted for each region of the query, so that mass copies of one
//! paragraph can't push out the source of another.

use std::cmp::Ordering;

use tantivy::DocId;

use super::Stored;
use super::snapshot::OpenSegment;
use crate::Result;

pub const MOST_PER_REGION: usize = 1000;

/// A hit's claim to a place in its region. Ties go by `rank`, which comes from the document's
/// identity and never from where it happens to be stored.
#[derive(Clone, Copy, Debug)]
pub struct RankedHit {
    pub region: u32,
    pub gain: f32,
    pub rank: u64,
}

/// Whether the caller will leave out the document with this header.
pub type IsLeftOut<'a> = Option<&'a (dyn Fn(&[u8]) -> bool + Sync)>;

impl RankedHit {
    /// A source that will be left out must not take the place of one that counts.
    pub(super) fn of(
        segment: &OpenSegment,
        block: DocId,
        region: u32,
        gain: f32,
        is_left_out: IsLeftOut,
    ) -> Result<Self> {
        let mut ranked_hit = Self { region, gain, rank: segment.ranks()?[block as usize] };
        if let Some(is_left_out) = is_left_out {
            let first =
                block.wrapping_sub(segment.records.read(block, |record| Some(record.ordinal))?);
            if is_left_out(&Stored::at(&segment.records, first)?.header) {
                ranked_hit.gain = -gain.recip();
            }
        }
        Ok(ranked_hit)
    }

    /// By region, and best first.
    pub fn order(&self, other: &Self) -> Ordering {
        let by_gain = other.gain.total_cmp(&self.gain);
        self.region.cmp(&other.region).then(by_gain).then(self.rank.cmp(&other.rank))
    }

    pub fn makes(&self, cutoffs: &[RankedHit]) -> bool {
        let place = cutoffs.binary_search_by_key(&self.region, |cutoff| cutoff.region);
        place.ok().is_none_or(|place| self.order(&cutoffs[place]).is_lt())
    }
}

/// For each region that is over the limit, the first hit that is left out.
pub fn cutoffs(mut ranked_hits: Vec<RankedHit>) -> Vec<RankedHit> {
    ranked_hits.sort_unstable_by(RankedHit::order);
    let regions = ranked_hits.chunk_by(|x, y| x.region == y.region);
    let over = regions.filter(|region| region.len() > MOST_PER_REGION);
    over.map(|region| region[MOST_PER_REGION]).collect()
}
