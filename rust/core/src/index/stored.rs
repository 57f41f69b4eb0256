//! Reads stored documents back. It needs no postings, so text outlives damage to them.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use tantivy::directory::FileSlice;
use tantivy::fastfield::AliveBitSet;
use tantivy::index::{SegmentComponent, SegmentId};
use tantivy::store::StoreReader;
use tantivy::{DocId, Segment};

use super::integrity;
use super::record::{Key, Record};
use crate::{Error, Result, interrupt};

/// The records of one segment.
pub(super) struct Records {
    source: Source,
    alive: Option<AliveBitSet>,
    blocks: DocId,
    segment: SegmentId,
}

enum Source {
    Store(Box<StoreReader>),
    /// What salvage found.
    Carved(Vec<FileSlice>),
}

impl Records {
    pub fn open(segment: &Segment) -> Result<Self> {
        let (meta, name) = (segment.meta(), segment.id().uuid_string());
        let alive = integrity::alive(segment)?;
        let file = integrity::open(segment, SegmentComponent::Store)?;
        let store = unless_it_panics(|| StoreReader::open(file, 0).ok())
            .ok_or_else(|| Error::Damaged(format!("{name}.store cannot be opened")))?;
        let has = |block| unless_it_panics(|| store.get_document_bytes(block).ok()).is_some();
        let live = alive.as_ref().map_or(meta.max_doc(), |alive| alive.num_alive_docs() as DocId);
        let deleted = meta.max_doc().checked_sub(live);
        if has(meta.max_doc())
            || !has(meta.max_doc().wrapping_sub(1))
            || deleted != Some(meta.num_deleted_docs())
        {
            return Err(Error::Damaged(format!("meta.json and {name}.store disagree on its size")));
        }
        let source = Source::Store(Box::new(store));
        Ok(Self { source, alive, blocks: meta.max_doc(), segment: segment.id() })
    }

    pub fn carved(segment: SegmentId, records: Vec<FileSlice>) -> Self {
        let blocks = records.len() as DocId;
        Self { source: Source::Carved(records), alive: None, blocks, segment }
    }

    pub fn blocks(&self) -> DocId {
        self.blocks
    }

    /// Reads a block's record. `take` returns `None` for one that makes no sense.
    pub fn read<T>(&self, block: DocId, take: impl FnOnce(Record) -> Option<T>) -> Result<T> {
        interrupt::check();
        let bytes = unless_it_panics(|| match &self.source {
            Source::Store(store) => store.get_document_bytes(block).ok(),
            Source::Carved(records) => records.get(block as usize)?.read_bytes().ok(),
        });
        bytes.and_then(|bytes| take(Record::decode(&bytes)?)).ok_or_else(|| {
            let name = self.segment.uuid_string();
            Error::Damaged(format!("block {block} of {name}.store cannot be read"))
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

/// Tantivy trusts the offsets in a store, and panics on wrong ones.
fn unless_it_panics<T>(read: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(read)).ok()?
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

    pub(super) fn place(&self) -> (SegmentId, Range<DocId>) {
        (self.records.segment, self.first_block..self.first_block + self.blocks)
    }

    pub fn text(&self) -> Result<String> {
        Ok(self.text_in_blocks()?.0)
    }

    /// With the byte at which each block starts, and then the end.
    pub(super) fn text_in_blocks(&self) -> Result<(String, Vec<usize>)> {
        let (mut text, mut starts) = (String::new(), vec![0]);
        for ordinal in 0..self.blocks {
            self.records.read(self.first_block + ordinal, |record| {
                text.push_str(record.text()?.get(..record.owned as usize)?);
                ((record.key, record.ordinal) == (self.key, ordinal)).then_some(())
            })?;
            starts.push(text.len());
        }
        Ok((text, starts))
    }
}
