//! A commit: the list of segments in `meta.json`, which is replaced in one atomic step.

use std::collections::BTreeSet;
use std::io::ErrorKind;

use serde_json::Value;
use tantivy::index::SegmentComponent;
use tantivy::{Index, IndexMeta, Segment, SegmentMeta};

use super::directory::{META, SegmentFiles};
use super::integrity::COMPONENTS;
use super::stored::Records;
use super::{catalogue, print_table, schema, sketches};
use crate::storage::FileSet;
use crate::storage::disk::UNFINISHED;
use crate::text::Analysis;
use crate::{Error, Result};

/// The payload while erased text is still in the files, so that a crash can't leave it there.
const ERASE_PENDING: &str = "erase";

pub struct Commit {
    pub file_set: FileSet,
    pub index: Index,
    pub segments: Vec<Segment>,
    /// Counts commits. It names the files of deletes.
    pub number: u64,
    pub must_erase: bool,
    /// Every segment has them, or none. The manifest says which.
    pub has_sketches: bool,
}

impl Commit {
    /// An index with no segments, which is not saved yet.
    pub fn empty(file_set: FileSet) -> Result<Self> {
        let files = SegmentFiles::new(&file_set, Vec::new());
        let index = Index::create(files, schema::schema(Analysis::Current), schema::settings())?;
        Ok(Self {
            file_set,
            index,
            segments: Vec::new(),
            number: 0,
            must_erase: false,
            has_sketches: false,
        })
    }

    pub fn read(file_set: FileSet) -> Result<Self> {
        let bytes = file_set.read(META).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::Damaged(format!("{META} is missing")),
            _ => error.into(),
        })?;
        let unclear = || Error::Damaged(format!("{META} cannot be understood"));
        // Tantivy reads a missing list of deletes as none, which would bring removed text back.
        let fields: Value = serde_json::from_slice(&bytes).map_err(|_| unclear())?;
        let listed = fields["segments"].as_array().ok_or_else(unclear)?;
        if listed.iter().any(|segment| segment.get("deletes").is_none()) {
            return Err(unclear());
        }
        let index = Index::open(SegmentFiles::new(&file_set, bytes)).map_err(|_| unclear())?;
        Ok(Self {
            segments: index.searchable_segments()?,
            number: fields["opstamp"].as_u64().ok_or_else(unclear)?,
            must_erase: fields["payload"].as_str().is_some_and(|payload| !payload.is_empty()),
            has_sketches: false,
            file_set,
            index,
        })
    }

    /// Takes this commit's place. The segments' files must be complete. It lasts after a `sweep`.
    pub fn advance(&mut self, segments: Vec<Segment>, must_erase: bool) -> Result<()> {
        let meta = IndexMeta {
            index_settings: schema::settings(),
            segments: segments.iter().map(|segment| segment.meta().clone()).collect(),
            opstamp: self.number + 1,
            payload: must_erase.then(|| ERASE_PENDING.into()),
            ..IndexMeta::with_schema(schema::schema(Analysis::Current))
        };
        let bytes = serde_json::to_vec(&meta).map_err(std::io::Error::other)?;
        self.file_set.sync()?;
        self.file_set.replace(META, &bytes)?;
        (self.segments, self.number, self.must_erase) = (segments, meta.opstamp, must_erase);
        Ok(())
    }

    /// Deletes the files of earlier commits and of unfinished work. Nothing may be being written.
    pub fn sweep(&self) -> Result<()> {
        let used: BTreeSet<String> =
            self.segments.iter().flat_map(|segment| files_of(segment.meta(), true)).collect();
        let mut unused = self.file_set.names()?;
        unused.retain(|name| {
            (segment_of(name).is_some() || name.ends_with(UNFINISHED)) && !used.contains(name)
        });
        if unused.is_empty() {
            return Ok(());
        }
        self.require_text()?;
        self.file_set.sync()?;
        // Text goes before the file that marks it as deleted, or salvage could bring it back.
        unused.sort_by_key(|name| !name.ends_with(".store"));
        let removed = unused.iter().map(|name| self.file_set.remove(name));
        Ok(removed.fold(Ok(()), std::io::Result::and)?)
    }

    pub fn bytes_of(&self, segment: &Segment) -> Result<u64> {
        files_of(segment.meta(), self.has_sketches).map(|name| Ok(self.file_set.size(&name)?)).sum()
    }

    /// Format 1 has them in Tantivy's fields.
    pub fn has_print_tables(&self) -> bool {
        self.index.schema().num_fields() == 1
    }

    /// If the list of segments is damaged, the files that it fails to name are the real ones.
    pub fn require_text(&self) -> Result<()> {
        self.segments.iter().try_for_each(|segment| Records::open(segment).map(drop))
    }
}

fn files_of(segment: &SegmentMeta, has_sketches: bool) -> impl Iterator<Item = String> {
    let deletes = segment.has_deletes().then_some(SegmentComponent::Delete);
    let name = |component| segment.relative_path(component).to_string_lossy().into_owned();
    let own = [catalogue::name(segment.id()), print_table::name(segment.id())];
    COMPONENTS
        .into_iter()
        .chain(deletes)
        .map(name)
        .chain(own)
        .chain(has_sketches.then(|| sketches::name(segment.id())))
}

/// The id of the segment that a file belongs to.
pub fn segment_of(name: &str) -> Option<&str> {
    let id = name.strip_prefix(catalogue::PREFIX).unwrap_or(name).split('.').next()?;
    (id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(id)
}
