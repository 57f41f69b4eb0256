//! The words of the blocks that a set's searches have screened. Each is screened many times.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use tantivy::DocId;

use super::Snapshot;
use super::snapshot::OpenSegment;
use crate::Result;
use crate::text::Analysed;

/// With their words, these take about six times as much memory.
const MOST_TEXT_BYTES: usize = 16_000_000;

#[derive(Clone)]
pub struct OpenBlock {
    /// Its number within its document, and how many that has.
    pub ordinal: u32,
    pub blocks: u32,
    pub analysed: Arc<Analysed>,
}

impl OpenBlock {
    pub(super) fn read(segment: &OpenSegment, block: DocId) -> Result<Self> {
        let (ordinal, blocks, text) = (segment.records)
            .read(block, |record| Some((record.ordinal, record.blocks, record.text()?)))?;
        Ok(Self { ordinal, blocks, analysed: Arc::new(Analysed::new(text)) })
    }
}

pub struct KeptBlocks {
    by_segment: Vec<Vec<OnceLock<OpenBlock>>>,
    bytes: AtomicUsize,
}

impl KeptBlocks {
    /// For searches in which this archive comes first.
    pub fn new(set: &Snapshot) -> Self {
        let places =
            set.segments.iter().map(|open| vec![OnceLock::new(); open.records.blocks() as usize]);
        Self { by_segment: places.collect(), bytes: AtomicUsize::new(0) }
    }

    pub(super) fn covers(&self, segment: usize) -> bool {
        segment < self.by_segment.len()
    }

    pub(super) fn open(&self, number: usize, of: &OpenSegment, block: DocId) -> Result<OpenBlock> {
        let place = &self.by_segment[number][block as usize];
        if let Some(kept) = place.get() {
            return Ok(kept.clone());
        }
        let open = OpenBlock::read(of, block)?;
        if self.bytes.fetch_add(open.analysed.text.len(), Relaxed) < MOST_TEXT_BYTES {
            place.get_or_init(|| open.clone());
        }
        Ok(open)
    }
}
