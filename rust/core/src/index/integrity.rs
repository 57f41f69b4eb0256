//! Checksums and consistency of an index's files.
//!
//! Every read checks the pages that it touches. The files of format 1 have only one checksum each,
//! and are checked whole on opening.

use std::io::ErrorKind;

use rayon::prelude::*;
use tantivy::Segment;
use tantivy::directory::FileSlice;
use tantivy::fastfield::AliveBitSet;
use tantivy::index::SegmentComponent;

use super::catalogue;
use super::commit::Commit;
use super::print_table::PrintTable;
use super::sketches::Sketches;
use crate::storage::{CheckedPages, FileSet};
use crate::{Error, Result, interrupt};

pub const COMPONENTS: [SegmentComponent; 6] = {
    use SegmentComponent::*;
    [Terms, Postings, Positions, Store, FastFields, FieldNorms]
};

pub fn open(segment: &Segment, component: SegmentComponent) -> Result<FileSlice> {
    let path = segment.relative_path(component.clone());
    segment.open_read(component).map_err(|error| {
        use tantivy::directory::error::OpenReadError::*;
        match error {
            FileDoesNotExist(_) => Error::Damaged(format!("{} is missing", path.display())),
            IoError { io_error, .. } if io_error.raw_os_error().is_some() => {
                Error::Storage(format!("{}: {io_error}", path.display()))
            }
            other => Error::Damaged(format!("{} cannot be opened: {other}", path.display())),
        }
    })
}

/// One of a segment's files that Tantivy knows nothing of.
pub fn open_own(name: &str, file_set: &FileSet) -> Result<CheckedPages> {
    let file = file_set.open(name).map_err(|error| match error.kind() {
        ErrorKind::NotFound => Error::Damaged(format!("{name} is missing")),
        _ => error.into(),
    })?;
    CheckedPages::open(name, &file)?
        .ok_or_else(|| Error::Damaged(format!("{name} has lost its end")))
}

fn require_checksum(segment: &Segment, component: SegmentComponent) -> Result<()> {
    let path = segment.relative_path(component.clone());
    open(segment, component)?;
    interrupt::check();
    match segment.index().directory().validate_checksum(&path) {
        Ok(true) => Ok(()),
        _ => Err(Error::Damaged(format!("{} fails its checksum", path.display()))),
    }
}

pub fn require_checksums(segment: &Segment) -> Result<()> {
    COMPONENTS.into_iter().try_for_each(|component| require_checksum(segment, component))
}

/// The blocks that are not deleted, if any are.
pub fn alive(segment: &Segment) -> Result<Option<AliveBitSet>> {
    if !segment.meta().has_deletes() {
        return Ok(None);
    }
    require_checksum(segment, SegmentComponent::Delete)?;
    Ok(Some(AliveBitSet::open(open(segment, SegmentComponent::Delete)?.read_bytes()?)))
}

/// Checks the files that reading will not check.
pub fn check_on_opening(commit: &Commit) -> Result<()> {
    let files =
        commit.segments.par_iter().flat_map_iter(|segment| COMPONENTS.map(|c| (segment, c)));
    files.try_for_each(|(segment, component)| {
        let path = segment.relative_path(component.clone());
        let name = path.to_string_lossy();
        match commit.file_set.open(&name).and_then(|file| CheckedPages::open(&name, &file)) {
            Ok(Some(_)) => Ok(()),
            _ => require_checksum(segment, component),
        }
    })
}

/// Every file's checksum. It returns all the faults that it finds.
pub fn faults(commit: &Commit) -> Vec<Error> {
    let of_segment = |segment: &Segment| {
        let components = COMPONENTS.map(|component| require_checksum(segment, component).err());
        let table = || PrintTable::open(segment.id(), &commit.file_set)?.verify();
        let sketches = || Sketches::open(segment.id(), &commit.file_set)?.verify();
        let others = [
            alive(segment).err(),
            catalogue::ranks(&commit.file_set, segment.id()).err(),
            commit.has_print_tables().then(table).and_then(Result::err),
            commit.has_sketches.then(sketches).and_then(Result::err),
        ];
        components.into_iter().chain(others).flatten()
    };
    commit.segments.par_iter().flat_map_iter(of_segment).collect()
}
