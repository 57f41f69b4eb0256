//! Where an archive lives, and the way to its readers and its writer.

use std::fs;
use std::path::{Path, PathBuf};

use tantivy::directory::INDEX_WRITER_LOCK;
use tantivy::{Directory, Index};

use super::folder::{self, Manifest, OnDisk, WriteLock};
use super::{Snapshot, Writer, schema};
use crate::{Error, Result};

/// A writer can delete a commit's files while a reader is opening them. The reader starts again.
const MOST_ATTEMPTS: usize = 100;

pub enum Store {
    Folder(PathBuf),
    Memory(Box<Index>),
}

impl Store {
    pub fn create(folder: &Path) -> Result<Self> {
        if !folder.join(folder::MANIFEST).exists() {
            folder::create(folder)?;
        }
        Self::open(folder)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        Manifest::read(folder)?;
        Ok(Self::Folder(folder.to_owned()))
    }

    pub fn in_memory() -> Result<Self> {
        let builder = Index::builder().schema(schema::schema()).settings(schema::settings());
        Ok(Self::Memory(Box::new(builder.create_in_ram()?)))
    }

    /// Bytes that change with every commit.
    pub fn stamp(&self) -> Result<Vec<u8>> {
        const META: &str = "meta.json";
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
        for _ in 0..MOST_ATTEMPTS {
            let stamp = self.stamp()?;
            let opened = self.index().and_then(|index| Snapshot::open(&index, stamp.clone()));
            if opened.is_ok() || stamp == self.stamp()? {
                return opened;
            }
        }
        Err(Error::Locked)
    }

    pub fn writer(&self) -> Result<Writer> {
        let Self::Folder(folder) = self else { return Writer::new(&self.index()?, None) };
        let lock = WriteLock::take(folder)?;
        // Our lock decides. Tantivy's can linger in a child that an earlier writer forked.
        let path = folder::index_path(folder, Manifest::read(folder)?.generation);
        let _ = fs::remove_file(path.join(&INDEX_WRITER_LOCK.filepath));
        Writer::new(&self.index()?, Some(OnDisk { lock, index: path }))
    }

    fn index(&self) -> Result<Index> {
        match self {
            Self::Folder(folder) => {
                let manifest = Manifest::read(folder)?;
                manifest.require_our_analysis()?;
                Ok(Index::open_in_dir(folder::index_path(folder, manifest.generation))?)
            }
            Self::Memory(index) => Ok(Index::clone(index)),
        }
    }
}
