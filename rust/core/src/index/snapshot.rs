//! An archive as it stood at one commit.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use tantivy::postings::{BlockSegmentPostings, TermInfo};
use tantivy::{DocId, InvertedIndexReader, Segment, SegmentReader};

use super::commit::Commit;
use super::schema::{FINGERPRINT_FIELDS, TAGS, fingerprint_field};
use super::stored::Records;
use super::{Stored, catalogue};
use crate::Result;
use crate::storage::Medium;
use crate::text::Analysis;

pub struct Snapshot {
    pub stamp: Vec<u8>,
    pub analysis: Analysis,
    pub is_erasure_pending: bool,
    pub(super) segments: Vec<Arc<OpenSegment>>,
}

impl Snapshot {
    pub(super) fn open(commit: &Commit, analysis: Analysis, stamp: Vec<u8>) -> Result<Self> {
        let open = |segment| Ok(Arc::new(OpenSegment::new(segment, &commit.medium)?));
        let segments = commit.segments.par_iter().map(open).collect::<Result<_>>()?;
        Ok(Self { stamp, analysis, is_erasure_pending: commit.must_erase, segments })
    }

    pub fn blocks(&self) -> usize {
        self.segments.iter().map(|segment| segment.reader.num_docs() as usize).sum()
    }

    /// Every document, found without the tags.
    pub fn documents(&self) -> Result<Vec<Stored>> {
        let found = self.segments.iter().map(|segment| segment.records.documents());
        Ok(found.collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn count(&self, tag: &[u8]) -> Result<usize> {
        self.segments.iter().map(|segment| Ok(segment.tagged(tag)?.len())).sum()
    }

    /// Whether a deleted document with this tag is still in the files.
    pub fn has_deleted(&self, tag: &[u8]) -> Result<bool> {
        for segment in self.segments.iter().filter(|segment| segment.reader.has_deletes()) {
            let all = segment.tags.terms().get(tag)?.map_or(0, |term| term.doc_freq as usize);
            if all > segment.tagged(tag)?.len() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn find(&self, tag: &[u8]) -> Result<Vec<Stored>> {
        let mut found = Vec::new();
        for segment in &self.segments {
            for first_block in segment.tagged(tag)? {
                found.push(Stored::at(&segment.records, first_block)?);
            }
        }
        Ok(found)
    }
}

pub(super) struct OpenSegment {
    pub reader: SegmentReader,
    pub records: Arc<Records>,
    tags: Arc<InvertedIndexReader>,
    fingerprints: Vec<Arc<InvertedIndexReader>>,
    medium: Medium,
    ranks: OnceLock<Vec<u64>>,
}

impl OpenSegment {
    fn new(segment: &Segment, medium: &Medium) -> Result<Self> {
        let records = Arc::new(Records::open(segment)?);
        let reader = SegmentReader::open(segment)?;
        let field = |number| reader.inverted_index(fingerprint_field(number));
        Ok(Self {
            records,
            tags: reader.inverted_index(TAGS)?,
            fingerprints: (0..FINGERPRINT_FIELDS)
                .into_par_iter()
                .map(field)
                .collect::<tantivy::Result<_>>()?,
            reader,
            medium: medium.clone(),
            ranks: OnceLock::new(),
        })
    }

    /// Each block's rank. Few lookups need them, so they are read on first use.
    pub fn ranks(&self) -> Result<&[u64]> {
        if let Some(ranks) = self.ranks.get() {
            return Ok(ranks);
        }
        let stored = |block| self.records.read(block, |record| Some(record.rank));
        let ranks = match catalogue::ranks(&self.medium, self.reader.segment_id())? {
            Some(ranks) => ranks,
            None => (0..self.records.blocks()).map(stored).collect::<Result<_>>()?,
        };
        Ok(self.ranks.get_or_init(|| ranks))
    }

    pub fn tagged(&self, tag: &[u8]) -> Result<Vec<DocId>> {
        let mut blocks = Vec::new();
        if let Some(term) = self.tags.terms().get(tag)? {
            let mut cursor = BlockSegmentPostings::empty();
            self.read(&self.tags, &term, &mut cursor, |block| blocks.push(block))?;
        }
        Ok(blocks)
    }

    pub fn term(&self, fingerprint: u32) -> Result<Option<TermInfo>> {
        Ok(self.field_of(fingerprint).terms().get((fingerprint as u16).to_be_bytes())?)
    }

    pub fn field_of(&self, fingerprint: u32) -> &InvertedIndexReader {
        &self.fingerprints[fingerprint as usize >> 16]
    }

    /// Visits a term's live blocks. Postings also list deleted ones, which must never count, or
    /// results would depend on the archive's history.
    #[inline]
    pub fn read(
        &self,
        field: &InvertedIndexReader,
        term: &TermInfo,
        cursor: &mut BlockSegmentPostings,
        mut visit: impl FnMut(DocId),
    ) -> Result<()> {
        field.reset_block_postings_from_terminfo(term, cursor)?;
        let alive = self.reader.alive_bitset();
        let mut left = term.doc_freq as usize;
        loop {
            for &block in cursor.docs() {
                if alive.is_none_or(|alive| alive.is_alive(block)) {
                    visit(block);
                }
            }
            left = left.saturating_sub(cursor.docs().len().max(1));
            if left == 0 {
                return Ok(());
            }
            cursor.advance();
        }
    }
}
