//! Where an archive lives, and the way to its readers and its writer.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tantivy::{Directory, Index};

use super::folder::{self, META, Manifest, OnDisk, WriteLock};
use super::stored::Records;
use super::{Snapshot, Stored, Writer, integrity, schema};
use crate::{Error, Result};

/// A writer can delete a commit's files while a reader is opening them. The reader starts again.
const MOST_ATTEMPTS: usize = 100;

/// One shard. A plain archive is the only shard of itself.
pub enum Store {
    Folder(PathBuf),
    Memory(Box<Index>),
}

impl Store {
    /// Does nothing to an archive that is already there.
    pub fn create(folder: &Path, shards: usize) -> Result<()> {
        folder::create(folder, shards)
    }

    /// The folders of an archive's shards, in order.
    pub fn shards(folder: &Path) -> Result<Vec<PathBuf>> {
        folder::shards(folder)
    }

    pub fn in_memory() -> Result<Self> {
        let builder = Index::builder().schema(schema::schema()).settings(schema::settings());
        Ok(Self::Memory(Box::new(builder.create_in_ram()?)))
    }

    /// Bytes that change with every commit.
    pub fn stamp(&self) -> Result<Vec<u8>> {
        match self {
            Self::Folder(folder) => {
                let generation = Manifest::read(folder)?.generation;
                let meta = fs::read(folder::index_path(folder, generation).join(META));
                Ok([generation.to_le_bytes().to_vec(), meta.unwrap_or_default()].concat())
            }
            Self::Memory(index) => {
                Ok(index.directory().atomic_read(Path::new(META)).unwrap_or_default())
            }
        }
    }

    /// The last commit. Reading takes no lock and writes nothing.
    pub fn snapshot(&self) -> Result<Snapshot> {
        self.at_one_commit(|stamp| {
            let (index, path) = self.searchable_index()?;
            let segments = index.searchable_segments()?;
            if let Some(path) = path {
                integrity::check_on_opening(&index, &segments, &path)?;
            }
            Snapshot::open(&segments, stamp)
        })
    }

    /// Every document, from the stored text alone, and so under any analysis settings.
    pub fn documents(&self) -> Result<Vec<Stored>> {
        self.at_one_commit(|_| {
            let segments = self.index()?.0.searchable_segments()?;
            let of = |segment| Arc::new(Records::open(segment)?).documents();
            Ok(segments.iter().map(of).collect::<Result<Vec<_>>>()?.concat())
        })
    }

    /// The files that fail their checksums.
    pub fn faults(&self) -> Result<Vec<Error>> {
        let mut faults = Vec::new();
        let checked = self.at_one_commit(|_| {
            faults = integrity::faults(&self.index()?.0.searchable_segments()?);
            faults.pop().map_or(Ok(()), Err)
        });
        faults.extend(checked.err());
        Ok(faults)
    }

    pub fn writer(&self) -> Result<Writer> {
        let Self::Folder(folder) = self else { return Writer::new(&self.index()?.0, None) };
        let lock = WriteLock::take(folder)?;
        let manifest = Manifest::read(folder)?;
        manifest.require_our_analysis()?;
        // Only once the index is known to be there may other generations be cleared away.
        self.index()?;
        let on_disk = OnDisk::claim(lock, folder, manifest.generation, manifest.generation)?;
        Writer::new(&self.searchable_index()?.0, Some(on_disk))
    }

    /// A writer for an empty index, which takes the archive's place when it is published.
    pub fn rebuilder(&self) -> Result<Writer> {
        let Self::Folder(folder) = self else {
            return Err(Error::Refused("an archive in memory cannot be rebuilt".into()));
        };
        let lock = WriteLock::take(folder)?;
        let current = Manifest::read(folder)?.generation;
        self.index()?;
        let on_disk = OnDisk::claim(lock, folder, current, current + 1)?;
        Writer::new(&folder::open_or_create_index(folder, current + 1)?, Some(on_disk))
    }

    fn at_one_commit<T>(&self, mut read: impl FnMut(Vec<u8>) -> Result<T>) -> Result<T> {
        for _ in 0..MOST_ATTEMPTS {
            let stamp = self.stamp()?;
            let result = read(stamp.clone());
            if result.is_ok() || stamp == self.stamp()? {
                return result;
            }
        }
        Err(Error::Locked)
    }

    fn searchable_index(&self) -> Result<(Index, Option<PathBuf>)> {
        if let Self::Folder(folder) = self {
            Manifest::read(folder)?.require_our_analysis()?;
        }
        let (index, path) = self.index()?;
        if index.schema() != schema::schema() {
            return Err(Error::Damaged(format!("{META} describes other fields")));
        }
        Ok((index, path))
    }

    fn index(&self) -> Result<(Index, Option<PathBuf>)> {
        match self {
            Self::Folder(folder) => {
                let path = folder::index_path(folder, Manifest::read(folder)?.generation);
                Ok((folder::open_index(&path)?, Some(path)))
            }
            Self::Memory(index) => Ok((Index::clone(index), None)),
        }
    }
}
