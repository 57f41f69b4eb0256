//! Adds and deletes documents. Nothing shows until a commit, and a commit is atomic.

use rayon::prelude::*;
use tantivy::index::SegmentId;
use tantivy::indexer::{IndexWriterOptions, LogMergePolicy, MergePolicy, NoMergePolicy};
use tantivy::{Index, IndexWriter, Term};

use super::blocks::{self, NewDocument};
use super::folder::OnDisk;
use super::schema::{TAGS, key_tag};
use super::segment_builder::SegmentBuilder;
use super::stored::Stored;
use crate::Result;

/// Each segment costs every lookup a little, and each merge rewrites its segments.
const SEGMENTS_PER_MERGE: usize = 4;
/// Segments below this many blocks merge as equals. Those above the second limit are left alone.
const SMALL_SEGMENT: u32 = 200;
const FULL_SEGMENT: usize = 20_000;

pub struct Writer {
    building: Option<SegmentBuilder>,
    tantivy: IndexWriter,
    on_disk: Option<OnDisk>,
}

impl Writer {
    pub(super) fn new(index: &Index, on_disk: Option<OnDisk>) -> Result<Self> {
        let options = IndexWriterOptions::builder().num_merge_threads(1).build();
        let tantivy = index.writer_with_options(options)?;
        tantivy.set_merge_policy(Box::new(NoMergePolicy));
        Ok(Self { building: None, tantivy, on_disk })
    }

    pub fn add(&mut self, documents: &[NewDocument]) -> Result<()> {
        let prepared: Vec<_> = documents.par_iter().with_max_len(16).map(blocks::prepare).collect();
        for document in prepared {
            let document = document?;
            if self.building.as_ref().is_some_and(|segment| !segment.has_room_for(&document)) {
                self.finish_segment()?;
            }
            let segment = match self.building.take() {
                Some(segment) => segment,
                None => SegmentBuilder::new(self.tantivy.new_segment())?,
            };
            self.building.insert(segment).add(document)?;
        }
        Ok(())
    }

    pub fn delete(&mut self, document: &Stored) {
        self.tantivy.delete_term(Term::from_field_bytes(TAGS, &key_tag(&document.key)));
    }

    pub fn commit(&mut self) -> Result<()> {
        self.finish_segment()?;
        self.tantivy.commit()?;
        self.on_disk.iter().for_each(OnDisk::share_metadata);
        Ok(())
    }

    /// Merges committed segments that have piled up. With `erase`, it also rewrites those that
    /// hold deleted documents, whose text is otherwise still in the files.
    pub fn tidy(&mut self, erase: bool) -> Result<()> {
        let mut policy = LogMergePolicy::default();
        policy.set_min_num_segments(SEGMENTS_PER_MERGE);
        policy.set_min_layer_size(SMALL_SEGMENT);
        policy.set_max_docs_before_merge(FULL_SEGMENT);
        policy.set_del_docs_ratio_before_merge(0.3);
        if erase {
            let segments = self.tantivy.index().searchable_segment_metas()?.into_iter();
            let holding: Vec<_> = segments.filter(|s| s.has_deletes()).map(|s| s.id()).collect();
            self.merge(&holding)?;
        }
        let due =
            policy.compute_merge_candidates(&self.tantivy.index().searchable_segment_metas()?);
        for segments in due {
            self.merge(&segments.0)?;
        }
        self.tantivy.garbage_collect_files().wait()?;
        self.on_disk.iter().for_each(OnDisk::share_metadata);
        Ok(())
    }

    fn merge(&mut self, segments: &[SegmentId]) -> Result<()> {
        if !segments.is_empty() {
            self.tantivy.merge(segments).wait()?;
        }
        Ok(())
    }

    fn finish_segment(&mut self) -> Result<()> {
        if let Some(segment) = self.building.take() {
            self.tantivy.add_segment(segment.finish()?)?;
        }
        Ok(())
    }
}
