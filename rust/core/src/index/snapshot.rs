//! An archive as it stood at one commit.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use tantivy::schema::IndexRecordOption;
use tantivy::{DocId, DocSet, InvertedIndexReader, Segment, SegmentReader, TERMINATED};

use super::commit::Commit;
use super::format_one::PrintFields;
use super::print_table::PrintTable;
use super::schema::TAGS;
use super::sketches::Sketches;
use super::stored::Records;
use super::{Stored, catalogue};
use crate::Result;
use crate::storage::FileSet;
use crate::text::Analysis;

pub struct Snapshot {
    pub stamp: Vec<u8>,
    pub analysis: Analysis,
    pub is_erasure_pending: bool,
    pub has_sketches: bool,
    pub(super) segments: Vec<Arc<OpenSegment>>,
}

impl Snapshot {
    pub(super) fn open(commit: &Commit, analysis: Analysis, stamp: Vec<u8>) -> Result<Self> {
        let open = |segment| Ok(Arc::new(OpenSegment::new(segment, commit)?));
        let segments = commit.segments.par_iter().map(open).collect::<Result<_>>()?;
        Ok(Self {
            stamp,
            analysis,
            is_erasure_pending: commit.must_erase,
            has_sketches: commit.has_sketches,
            segments,
        })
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
        let count = |segment: &Arc<OpenSegment>| match segment.reader.has_deletes() {
            true => Ok(segment.tagged(tag)?.len()),
            false => segment.ever_tagged(tag),
        };
        self.segments.iter().map(count).sum()
    }

    /// Whether a deleted document with this tag is still in the files.
    pub fn has_deleted(&self, tag: &[u8]) -> Result<bool> {
        for segment in self.segments.iter().filter(|segment| segment.reader.has_deletes()) {
            if segment.ever_tagged(tag)? > segment.tagged(tag)?.len() {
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

enum Prints {
    Table(PrintTable),
    Fields(PrintFields),
}

pub(super) struct OpenSegment {
    pub reader: SegmentReader,
    pub records: Arc<Records>,
    tags: Arc<InvertedIndexReader>,
    prints: Prints,
    pub sketches: Option<Sketches>,
    file_set: FileSet,
    ranks: OnceLock<Vec<u64>>,
}

impl OpenSegment {
    fn new(segment: &Segment, commit: &Commit) -> Result<Self> {
        let records = Arc::new(Records::open(segment)?);
        let reader = SegmentReader::open(segment)?;
        Ok(Self {
            records,
            tags: reader.inverted_index(TAGS)?,
            prints: match commit.has_print_tables() {
                true => Prints::Table(PrintTable::open(segment.id(), &commit.file_set)?),
                false => Prints::Fields(PrintFields::open(&reader)?),
            },
            sketches: commit
                .has_sketches
                .then(|| Sketches::open(segment.id(), &commit.file_set))
                .transpose()?,
            reader,
            file_set: commit.file_set.clone(),
            ranks: OnceLock::new(),
        })
    }

    /// Each block's rank. Few lookups need them, so they are read on first use.
    pub fn ranks(&self) -> Result<&[u64]> {
        if let Some(ranks) = self.ranks.get() {
            return Ok(ranks);
        }
        let stored = |block| self.records.read(block, |record| Some(record.rank));
        let ranks = match catalogue::ranks(&self.file_set, self.reader.segment_id())? {
            Some(ranks) => ranks,
            None => (0..self.records.blocks()).map(stored).collect::<Result<_>>()?,
        };
        Ok(self.ranks.get_or_init(|| ranks))
    }

    pub fn tagged(&self, tag: &[u8]) -> Result<Vec<DocId>> {
        let mut blocks = Vec::new();
        if let Some(term) = self.tags.terms().get(tag)? {
            let mut all = self.tags.read_postings_from_terminfo(&term, IndexRecordOption::Basic)?;
            while all.doc() != TERMINATED {
                blocks.extend(Some(all.doc()).filter(|&block| !self.reader.is_deleted(block)));
                all.advance();
            }
        }
        Ok(blocks)
    }

    /// With the deleted ones.
    fn ever_tagged(&self, tag: &[u8]) -> Result<usize> {
        Ok(self.tags.terms().get(tag)?.map_or(0, |term| term.doc_freq as usize))
    }

    /// For each fingerprint, what `read` needs. It is as long as its blocks, with the deleted ones.
    pub fn find(&self, values: &[u32]) -> Result<Vec<Range<u32>>> {
        match &self.prints {
            Prints::Table(table) => Ok(table.find(values)?),
            Prints::Fields(fields) => {
                values.par_iter().with_min_len(512).map(|&v| Ok(0..fields.count(v)?)).collect()
            }
        }
    }

    /// Brings what `read` will need into the cache.
    pub fn preload<'a>(&self, found: impl Iterator<Item = &'a Range<u32>>) {
        if let Prints::Table(table) = &self.prints {
            table.preload(found);
        }
    }

    /// Visits a fingerprint's live blocks. Deleted ones must never count, or results would depend
    /// on the archive's history.
    #[inline]
    pub fn read(&self, value: u32, found: Range<u32>, mut visit: impl FnMut(DocId)) -> Result<()> {
        let alive = self.reader.alive_bitset();
        let visit = |block| {
            if alive.is_none_or(|alive| alive.is_alive(block)) {
                visit(block);
            }
        };
        match &self.prints {
            Prints::Table(table) => Ok(table.read(found, visit)?),
            Prints::Fields(fields) => fields.read(value, visit),
        }
    }
}
