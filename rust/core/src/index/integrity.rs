//! Checksums and consistency of an index's files.
//!
//! Stored text carries a checksum for each block, which every read checks. Postings only have one
//! for each file, too slow to check on every opening of a large archive. Opening checks all of a
//! small archive, and of a large one the files that were touched after the commit.

use std::fs;

use rayon::prelude::*;
use tantivy::Segment;
use tantivy::directory::FileSlice;
use tantivy::fastfield::AliveBitSet;
use tantivy::index::SegmentComponent;

use super::catalogue;
use super::commit::Commit;
use super::directory::META;
use crate::{Error, Result, interrupt};

const ALWAYS_CHECKED_BYTES: u64 = 64 << 20;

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

/// The checks made on every opening.
pub fn check_on_opening(commit: &Commit) -> Result<()> {
    let (Some(folder), segments) = (commit.medium.folder(), &commit.segments) else {
        return Ok(());
    };
    let committed = fs::metadata(folder.join(META))?.modified().ok();
    let files: Vec<_> = (segments.iter())
        .flat_map(|segment| COMPONENTS.map(|component| (segment, component)))
        .map(|(segment, component)| {
            let about = fs::metadata(folder.join(segment.relative_path(component.clone()))).ok();
            (segment, component, about)
        })
        .collect();
    let bytes: u64 = files.iter().flat_map(|(.., about)| about).map(|about| about.len()).sum();
    files.into_par_iter().try_for_each(|(segment, component, about)| {
        let untouched = about.is_some_and(|about| about.modified().ok() <= committed);
        match untouched && bytes > ALWAYS_CHECKED_BYTES {
            true => Ok(()),
            false => require_checksum(segment, component),
        }
    })
}

/// Every file's checksum. It returns all the faults that it finds.
pub fn faults(commit: &Commit) -> Vec<Error> {
    let of_segment = |segment: &Segment| {
        let components = COMPONENTS.map(|component| require_checksum(segment, component).err());
        let others = [alive(segment).err(), catalogue::ranks(&commit.medium, segment.id()).err()];
        components.into_iter().chain(others).flatten()
    };
    commit.segments.par_iter().flat_map_iter(of_segment).collect()
}
