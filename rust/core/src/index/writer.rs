//! Adds and deletes documents. Nothing shows until a commit, and a commit is atomic.
//!
//! Tantivy's own writer merges and commits on threads that outlive an interrupted call. Here each
//! step has ended before the next begins, so no file is ever deleted under a merge.

use std::collections::HashMap;
use std::path::PathBuf;

use rayon::prelude::*;
use tantivy::directory::TerminatingWrite;
use tantivy::fastfield::write_alive_bitset;
use tantivy::index::{SegmentComponent, SegmentId};
use tantivy::{DocId, Segment, TantivyError};
use tantivy_common::BitSet;

use super::blocks::{self, NewDocument};
use super::commit::Commit;
use super::folder::{self, Manifest};
use super::segment_builder::SegmentBuilder;
use super::stored::Stored;
use super::{integrity, merging};
use crate::storage::disk;
use crate::{Error, Result};

/// A write that has to erase puts off the merges that would take it past this.
const MOST_REWRITTEN_BYTES: u64 = 39_000_000;

/// Its caller holds the archive's `WriteLock`, and closes the writer after any error but `tidy`'s.
pub struct Writer {
    last: Commit,
    folder: Option<PathBuf>,
    /// The generation that a rebuild is making, until its first commit makes it the archive's.
    unpublished: Option<u64>,
    building: Option<SegmentBuilder>,
    added: Vec<Segment>,
    deleted: HashMap<SegmentId, Vec<DocId>>,
    must_erase: bool,
}

impl Writer {
    pub(super) fn new(last: Commit, folder: Option<PathBuf>, unpublished: Option<u64>) -> Self {
        // A rebuild ends by deleting the generation before it, which may hold removed text.
        let must_erase = last.must_erase || unpublished.is_some();
        let (added, deleted) = Default::default();
        let writer = Self { last, folder, unpublished, building: None, added, deleted, must_erase };
        if unpublished.is_none() {
            // What a killed writer left may be the very reason that the disk is full.
            let _ = writer.sweep();
        }
        writer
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
                None => SegmentBuilder::new(self.last.index.new_segment(), self.last.has_sketches)?,
            };
            self.building.insert(segment).add(document)?;
        }
        Ok(())
    }

    /// Takes a document of a commit since the last `tidy`. Its text stays in the files until the
    /// next one.
    pub fn delete(&mut self, document: &Stored) -> Result<()> {
        let (segment, blocks) = document.place();
        if !self.last.segments.iter().any(|own| own.id() == segment) {
            return Err(Error::Storage("it was changed by a writer that held no lock".into()));
        }
        self.deleted.entry(segment).or_default().extend(blocks);
        Ok(())
    }

    /// Once this is committed, the archive says that erasure is pending until a `tidy` succeeds.
    pub fn erase(&mut self) {
        self.must_erase = true;
    }

    pub fn needs_sketches(&self) -> bool {
        self.last.has_sketches
    }

    pub fn is_erasure_pending(&self) -> bool {
        self.last.must_erase
    }

    pub fn commit(&mut self) -> Result<()> {
        self.finish_segment()?;
        let mut segments = Vec::new();
        for segment in &self.last.segments {
            match self.deleted.remove(&segment.id()) {
                Some(blocks) => segments.extend(without(segment, &blocks, self.last.number + 1)?),
                None => segments.push(segment.clone()),
            }
        }
        segments.append(&mut self.added);
        self.last.advance(segments, self.must_erase)?;
        if let Some((folder, generation)) = self.folder.as_ref().zip(self.unpublished) {
            self.last.file_set.sync()?;
            Manifest::publish(folder, generation, self.last.has_sketches)?;
            self.unpublished = None;
        }
        Ok(())
    }

    /// Makes the commits so far outlast a power cut.
    pub fn sync(&self) -> Result<()> {
        self.last.file_set.sync()?;
        Ok(self.folder.as_deref().map_or(Ok(()), disk::sync_folder)?)
    }

    /// After the last commit: erases what must go, and merges segments that have piled up.
    /// An error here loses nothing, and the next writer tries again.
    pub fn tidy(&mut self) -> Result<()> {
        self.sweep()?;
        let holding = self.last.segments.iter().filter(|segment| segment.meta().has_deletes());
        let holding: Vec<Segment> = holding.cloned().collect();
        let mut allowed = if holding.is_empty() { u64::MAX } else { MOST_REWRITTEN_BYTES };
        // One at a time, which needs the least room. None is left for a later erasure to pay for.
        for segment in holding {
            allowed = allowed.saturating_sub(self.last.bytes_of(&segment)?);
            self.merge(&[segment.id()])?;
        }
        if self.last.must_erase {
            self.last.advance(self.last.segments.clone(), false)?;
            self.must_erase = false;
        }
        while let Some((bytes, ids)) = merging::due(self.sizes()?, allowed) {
            allowed -= bytes;
            self.merge(&ids)?;
        }
        Ok(())
    }

    fn sizes(&self) -> Result<Vec<(u64, SegmentId)>> {
        let size = |segment: &Segment| Ok((self.last.bytes_of(segment)?, segment.id()));
        self.last.segments.iter().map(size).collect()
    }

    fn merge(&mut self, ids: &[SegmentId]) -> Result<()> {
        let (inputs, mut segments): (Vec<_>, Vec<_>) =
            self.last.segments.iter().cloned().partition(|segment| ids.contains(&segment.id()));
        segments.extend(merging::merge(&inputs, &self.last.file_set, self.last.has_sketches)?);
        drop(inputs);
        self.last.advance(segments, self.last.must_erase)?;
        self.last.sweep()
    }

    fn sweep(&self) -> Result<()> {
        self.last.sweep()?;
        self.folder.as_deref().map_or(Ok(()), folder::sweep_generations)
    }

    fn finish_segment(&mut self) -> Result<()> {
        if let Some(segment) = self.building.take() {
            self.added.push(segment.finish(&self.last.file_set)?);
        }
        Ok(())
    }

    /// Gives back the room that uncommitted work took. Dropping does not, since that could come
    /// after the lock has gone to another writer.
    ///
    /// It goes by the files, since a rename that reports an error may still have happened.
    pub fn close(mut self) -> Result<()> {
        self.building = None;
        let Some((folder, generation)) = self.folder.as_ref().zip(self.unpublished) else {
            return Commit::read(self.last.file_set.clone())?.sweep();
        };
        match Manifest::read(folder) {
            Ok(manifest) if manifest.generation == generation => Ok(()),
            Err(error @ Error::Storage(_)) => Err(error),
            _ => folder::remove_generation(folder, generation),
        }
    }
}

/// The segment with more of its blocks deleted, unless none is left.
fn without(segment: &Segment, blocks: &[DocId], commit: u64) -> Result<Option<Segment>> {
    let size = segment.meta().max_doc();
    let mut alive = BitSet::with_max_value_and_full(size);
    if let Some(before) = integrity::alive(segment)? {
        alive.intersect_update(before.bitset());
    }
    blocks.iter().for_each(|&block| alive.remove(block));
    if alive.len() == 0 {
        return Ok(None);
    }
    let segment = segment.clone().with_delete_meta(size - alive.len() as u32, commit);
    let mut file = segment.open_write(SegmentComponent::Delete).map_err(TantivyError::from)?;
    write_alive_bitset(&alive, &mut file)?;
    file.terminate()?;
    Ok(Some(segment))
}
