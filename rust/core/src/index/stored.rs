//! Reads stored documents back. It needs no postings, so text outlives damage to them.

use std::sync::Arc;

use tantivy::fastfield::AliveBitSet;
use tantivy::index::SegmentComponent;
use tantivy::store::StoreReader;
use tantivy::{DocId, Segment};

use super::integrity;
use super::record::{Key, Record};
use crate::{Error, Result, interrupt};

/// The records of one segment.
pub(super) struct Records {
    store: StoreReader,
    alive: Option<AliveBitSet>,
    blocks: DocId,
    name: String,
}

impl Records {
    pub fn open(segment: &Segment) -> Result<Self> {
        let (meta, name) = (segment.meta(), segment.id().uuid_string());
        let file = |component| integrity::open(segment, component);
        let alive = match meta.has_deletes() {
            true => {
                integrity::require_checksum(segment, SegmentComponent::Delete)?;
                Some(AliveBitSet::open(file(SegmentComponent::Delete)?.read_bytes()?))
            }
            false => None,
        };
        let store = StoreReader::open(file(SegmentComponent::Store)?, 0)
            .map_err(|error| Error::Damaged(format!("{name}.store cannot be opened: {error}")))?;
        let has = |block| store.get_document_bytes(block).is_ok();
        let live = alive.as_ref().map_or(meta.max_doc(), |alive| alive.num_alive_docs() as DocId);
        let deleted = meta.max_doc().checked_sub(live);
        if has(meta.max_doc())
            || !has(meta.max_doc().wrapping_sub(1))
            || deleted != Some(meta.num_deleted_docs())
        {
            return Err(Error::Damaged(format!("meta.json and {name}.store disagree on its size")));
        }
        Ok(Self { store, alive, blocks: meta.max_doc(), name })
    }

    /// Reads a block's record. `take` returns `None` for one that makes no sense.
    pub fn read<T>(&self, block: DocId, take: impl FnOnce(Record) -> Option<T>) -> Result<T> {
        interrupt::check();
        let bytes = self.store.get_document_bytes(block).ok();
        bytes.and_then(|bytes| take(Record::decode(&bytes)?)).ok_or_else(|| {
            Error::Damaged(format!("block {block} of {}.store cannot be read", self.name))
        })
    }

    /// Every live document, found by walking the records.
    pub fn documents(self: &Arc<Self>) -> Result<Vec<Stored>> {
        let (mut found, mut block) = (Vec::new(), 0);
        while block < self.blocks {
            if self.alive.as_ref().is_some_and(|alive| alive.is_deleted(block)) {
                block += 1;
                continue;
            }
            let document = Stored::at(self, block)?;
            block += document.blocks;
            found.push(document);
        }
        Ok(found)
    }
}

/// A document in a snapshot. It stays readable whatever happens to the archive afterwards.
#[derive(Clone)]
pub struct Stored {
    records: Arc<Records>,
    first_block: DocId,
    blocks: DocId,
    pub(super) key: Key,
    pub header: Vec<u8>,
}

impl Stored {
    pub(super) fn at(records: &Arc<Records>, first_block: DocId) -> Result<Self> {
        records.read(first_block, |record| {
            (record.ordinal == 0 && record.blocks > 0).then(|| Self {
                records: Arc::clone(records),
                first_block,
                blocks: record.blocks,
                key: record.key,
                header: record.header.to_vec(),
            })
        })
    }

    pub fn text(&self) -> Result<String> {
        let mut text = String::new();
        for ordinal in 0..self.blocks {
            self.records.read(self.first_block + ordinal, |record| {
                text.push_str(record.text()?.get(..record.owned as usize)?);
                ((record.key, record.ordinal) == (self.key, ordinal)).then_some(())
            })?;
        }
        Ok(text)
    }
}
