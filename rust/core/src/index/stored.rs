//! Reads stored documents back.

use std::sync::Arc;

use tantivy::DocId;

use super::record::Key;
use super::snapshot::OpenSegment;
use crate::Result;

/// A document in a snapshot. It stays readable whatever happens to the archive afterwards.
#[derive(Clone)]
pub struct Stored {
    segment: Arc<OpenSegment>,
    first_block: DocId,
    blocks: DocId,
    pub(super) key: Key,
    pub header: Vec<u8>,
}

impl Stored {
    pub(super) fn at(segment: &Arc<OpenSegment>, first_block: DocId) -> Result<Self> {
        segment.record(first_block, |record| {
            (record.ordinal == 0).then(|| Self {
                segment: Arc::clone(segment),
                first_block,
                blocks: record.blocks,
                key: record.key,
                header: record.header.to_vec(),
            })
        })
    }

    pub fn text(&self) -> Result<String> {
        let mut text = String::new();
        for block in self.first_block..self.first_block + self.blocks {
            self.segment.record(block, |record| {
                text.push_str(record.text()?.get(..record.owned as usize)?);
                (record.key == self.key).then_some(())
            })?;
        }
        Ok(text)
    }
}
