//! Where a shard lives, and the way to its readers and its writer.

use std::path::PathBuf;
use std::sync::Arc;

use super::commit::Commit;
use super::directory::META;
use super::folder::{self, Manifest};
use super::salvage::Salvage;
use super::stored::Records;
use super::{Snapshot, Stored, Writer, integrity, schema};
use crate::storage::FileSet;
use crate::text::Analysis;
use crate::{Error, Result};

/// A writer can delete a commit's files while a reader is opening them. The reader starts again.
const MOST_ATTEMPTS: usize = 100;

/// One shard. A plain archive is the only shard of itself.
pub enum Store {
    Folder(PathBuf),
    Memory { file_set: Box<FileSet>, has_sketches: bool },
}

impl Store {
    pub fn in_memory(has_sketches: bool) -> Result<Self> {
        let mut commit = Commit::empty(FileSet::Memory(Arc::default()))?;
        commit.advance(Vec::new(), false)?;
        Ok(Self::Memory { file_set: Box::new(commit.file_set), has_sketches })
    }

    /// Bytes that change with every commit.
    pub fn stamp(&self) -> Result<Vec<u8>> {
        let file_set = self.file_set()?;
        let place = file_set.folder().map_or(&[][..], |path| path.as_os_str().as_encoded_bytes());
        Ok([place, &file_set.read(META).unwrap_or_default()].concat())
    }

    /// The last commit. Reading takes no lock and writes nothing.
    pub fn snapshot(&self) -> Result<Snapshot> {
        self.at_one_commit(|stamp| {
            let (analysis, commit) = (self.analysis()?, self.searchable()?);
            integrity::check_on_opening(&commit)?;
            Snapshot::open(&commit, analysis, stamp)
        })
    }

    /// Every document, from the stored text alone, and so under any analysis settings.
    pub fn documents(&self) -> Result<Vec<Stored>> {
        self.at_one_commit(|_| {
            let segments = Commit::read(self.file_set()?)?.segments;
            let of = |segment| Arc::new(Records::open(segment)?).documents();
            Ok(segments.iter().map(of).collect::<Result<Vec<_>>>()?.concat())
        })
    }

    /// What is wrong with each file that is missing or fails its checksum.
    pub fn faults(&self) -> Result<Vec<String>> {
        let mut faults = Vec::new();
        let checked = self.at_one_commit(|_| {
            faults = integrity::faults(&self.commit()?);
            faults.pop().map_or(Ok(()), Err)
        });
        let cause = |fault| match fault {
            Error::Damaged(cause) => Ok(cause),
            other => Err(other),
        };
        faults.into_iter().chain(checked.err()).map(cause).collect()
    }

    /// The documents that are still whole, whatever else is lost.
    pub fn salvage(&self) -> Result<Salvage> {
        let Self::Folder(folder) = self else { return Salvage::of(&[self.file_set()?]) };
        let mut generations = folder::generations(folder);
        match Manifest::read(folder) {
            Ok(manifest) if generations.contains(&manifest.generation) => {
                generations = vec![manifest.generation];
            }
            Ok(_) | Err(Error::Damaged(_) | Error::NotAnArchive) => {}
            Err(error) => return Err(error),
        }
        Salvage::of(&generations.iter().map(|&g| folder::file_set(folder, g)).collect::<Vec<_>>())
    }

    pub fn has_sketches(&self) -> Result<bool> {
        match self {
            Self::Folder(folder) => Ok(Manifest::read(folder)?.has_sketches),
            Self::Memory { has_sketches, .. } => Ok(*has_sketches),
        }
    }

    pub fn analysis(&self) -> Result<Analysis> {
        match self {
            Self::Folder(folder) => Manifest::read(folder)?.analysis(),
            Self::Memory { .. } => Ok(Analysis::Current),
        }
    }

    /// An index of an earlier analysis must be rebuilt first.
    pub fn writer(&self) -> Result<Writer> {
        if self.analysis()? != Analysis::Current {
            return Err(Error::Incompatible("has an older format; run `copytrail rebuild`".into()));
        }
        let folder = match self {
            Self::Folder(folder) => Some(folder.clone()),
            Self::Memory { .. } => None,
        };
        Ok(Writer::new(self.searchable()?, folder, None))
    }

    /// A writer for an empty index, which takes the archive's place when it commits.
    pub fn rebuilder(&self, has_sketches: bool) -> Result<Writer> {
        let Self::Folder(folder) = self else {
            return Err(Error::Refused("an archive in memory cannot be rebuilt".into()));
        };
        let _ = folder::sweep_generations(folder);
        let (generation, commit) = folder::next_generation(folder)?;
        Ok(Writer::new(Commit { has_sketches, ..commit }, Some(folder.clone()), Some(generation)))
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

    fn searchable(&self) -> Result<Commit> {
        let commit = self.commit()?;
        if commit.index.schema() != schema::schema(self.analysis()?) {
            return Err(Error::Damaged(format!("{META} describes other fields")));
        }
        Ok(commit)
    }

    fn commit(&self) -> Result<Commit> {
        Ok(Commit { has_sketches: self.has_sketches()?, ..Commit::read(self.file_set()?)? })
    }

    fn file_set(&self) -> Result<FileSet> {
        match self {
            Self::Folder(folder) => {
                Ok(folder::file_set(folder, Manifest::read(folder)?.generation))
            }
            Self::Memory { file_set, .. } => Ok(FileSet::clone(file_set)),
        }
    }
}
