//! Checksums and consistency of an index's files.
//!
//! Stored text carries a checksum for each block, which every read checks. Postings only have one
//! for each file, too slow to check on every opening of a large archive. Opening checks all of a
//! small archive, and of a large one the files that were touched after the commit.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;
use tantivy::directory::FileSlice;
use tantivy::index::SegmentComponent;
use tantivy::{Directory, Index, Segment};

use super::folder::META;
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

pub fn require_checksum(segment: &Segment, component: SegmentComponent) -> Result<()> {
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

/// The checks made on every opening. `folder` holds the index.
pub fn check_on_opening(index: &Index, segments: &[Segment], folder: &Path) -> Result<()> {
    let meta = index.directory().atomic_read(Path::new(META)).unwrap_or_default();
    let meta: Value = serde_json::from_slice(&meta).unwrap_or_default();
    // Tantivy reads a missing list of deletes as none, which would bring removed text back.
    let listed = meta["segments"].as_array();
    if !listed.is_some_and(|all| all.iter().all(|segment| segment.get("deletes").is_some())) {
        return Err(Error::Damaged(format!("{META} is incomplete")));
    }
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
pub fn faults(segments: &[Segment]) -> Vec<Error> {
    let files = segments.par_iter().flat_map_iter(|segment| COMPONENTS.map(|c| (segment, c)));
    files.filter_map(|(segment, component)| require_checksum(segment, component).err()).collect()
}
