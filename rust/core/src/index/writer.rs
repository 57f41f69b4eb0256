//! Adds and deletes documents. Nothing shows until a commit, and a commit is atomic.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::prelude::*;
use tantivy::index::SegmentId;
use tantivy::indexer::{IndexWriterOptions, LogMergePolicy, MergePolicy, NoMergePolicy};
use tantivy::{Index, IndexWriter, SegmentMeta, Term};

use super::blocks::{self, NewDocument};
use super::folder::OnDisk;
use super::integrity;
use super::schema::{TAGS, key_tag};
use super::segment_builder::SegmentBuilder;
use super::stored::{Records, Stored};
use crate::{Error, Result, interrupt};

/// Each segment costs every lookup a little, and each merge rewrites its segments.
const SEGMENTS_PER_MERGE: usize = 4;
/// Segments below this many blocks merge as equals. Those above the second limit are left alone.
const SMALL_SEGMENT: u32 = 200;
const FULL_SEGMENT: usize = 12_000;
/// A commit's payload while erased text is still in the files, so that a crash can't leave it there.
const ERASE_PENDING: &str = "erase";

pub struct Writer {
    building: Option<SegmentBuilder>,
    tantivy: IndexWriter,
    must_erase: bool,
    on_disk: Option<OnDisk>,
}

impl Writer {
    pub(super) fn new(index: &Index, on_disk: Option<OnDisk>) -> Result<Self> {
        let options = IndexWriterOptions::builder().num_merge_threads(1).build();
        let tantivy = index.writer_with_options(options)?;
        tantivy.set_merge_policy(Box::new(NoMergePolicy));
        let must_erase = index.load_metas()?.payload.is_some_and(|payload| !payload.is_empty());
        let writer = Self { building: None, tantivy, must_erase, on_disk };
        // What a killed writer left may be the very reason that the disk is full.
        let _ = writer.keep_only_committed_files();
        Ok(writer)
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

    /// Deleted text stays in the files until some merge. With `erase`, `tidy` removes it.
    pub fn delete(&mut self, document: &Stored, erase: bool) {
        self.tantivy.delete_term(Term::from_field_bytes(TAGS, &key_tag(&document.key)));
        self.must_erase |= erase;
    }

    pub fn commit(&mut self) -> Result<()> {
        self.finish_segment()?;
        let mut commit = self.tantivy.prepare_commit()?;
        commit.set_payload(if self.must_erase { ERASE_PENDING } else { "" });
        commit.commit()?;
        self.on_disk.iter().for_each(OnDisk::share_metadata);
        Ok(())
    }

    /// After the last commit: erases what must go, and merges segments that have piled up.
    pub fn tidy(&mut self) -> Result<()> {
        if self.must_erase {
            let segments = self.segments()?.into_iter();
            let holding = segments.filter(|s| s.has_deletes()).map(|s| s.id()).collect::<Vec<_>>();
            self.merge(&holding)?;
            self.remove_unused_files()?;
            self.must_erase = false;
            self.commit()?;
        }
        let mut policy = LogMergePolicy::default();
        policy.set_min_num_segments(SEGMENTS_PER_MERGE);
        policy.set_min_layer_size(SMALL_SEGMENT);
        policy.set_max_docs_before_merge(FULL_SEGMENT);
        policy.set_del_docs_ratio_before_merge(0.3);
        let due = policy.compute_merge_candidates(&self.segments()?);
        // The documents are committed. A merge that finds no room only leaves lookups slower.
        match due.iter().try_for_each(|segments| self.merge(&segments.0)) {
            Ok(()) | Err(Error::Storage(_)) => self.remove_unused_files(),
            Err(error) => Err(error),
        }
    }

    /// Makes a rebuilt index the archive's.
    pub fn publish(&mut self) -> Result<()> {
        self.on_disk.iter().try_for_each(OnDisk::publish)
    }

    fn segments(&self) -> Result<Vec<SegmentMeta>> {
        Ok(self.tantivy.index().searchable_segment_metas()?)
    }

    fn merge(&mut self, segments: &[SegmentId]) -> Result<()> {
        if segments.is_empty() {
            return Ok(());
        }
        // A merge would give damaged postings a fresh checksum.
        for segment in self.tantivy.index().searchable_segments()? {
            if segments.contains(&segment.id()) {
                integrity::require_checksums(&segment)?;
            }
        }
        let (merging, (sender, receiver)) = (self.tantivy.merge(segments), mpsc::channel());
        std::thread::spawn(move || sender.send(merging.wait().map(drop)));
        loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Ok(merged) => return Ok(merged?),
                Err(RecvTimeoutError::Timeout) => interrupt::check(),
                Err(lost) => return Err(Error::Storage(lost.to_string())),
            }
        }
    }

    fn remove_unused_files(&mut self) -> Result<()> {
        self.tantivy.garbage_collect_files().wait()?;
        self.keep_only_committed_files()
    }

    fn keep_only_committed_files(&self) -> Result<()> {
        let Some(on_disk) = &self.on_disk else { return Ok(()) };
        on_disk.share_metadata();
        // If the list of segments is damaged, the files that it fails to name are the real ones.
        for segment in self.tantivy.index().searchable_segments()? {
            Records::open(&segment)?;
        }
        on_disk.keep_only(&self.segments()?)
    }

    fn finish_segment(&mut self) -> Result<()> {
        if let Some(segment) = self.building.take() {
            self.tantivy.add_segment(segment.finish()?)?;
        }
        Ok(())
    }
}

impl Drop for Writer {
    /// Gives back the room that uncommitted work took.
    fn drop(&mut self) {
        let _ = self.keep_only_committed_files();
    }
}
