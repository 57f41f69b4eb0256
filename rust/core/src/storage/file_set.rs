//! A flat set of files: a folder, or a table in memory.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tantivy::directory::{AntiCallToken, OwnedBytes, TerminatingWrite};

use super::Access;
use super::disk::{self, NewFile};
use super::mapping::{self, Opened};

type Table = Arc<Mutex<BTreeMap<String, OwnedBytes>>>;

#[derive(Clone, Debug)]
pub enum FileSet {
    Folder(PathBuf, Access),
    Memory(Table),
}

fn locked(table: &Table) -> MutexGuard<'_, BTreeMap<String, OwnedBytes>> {
    table.lock().unwrap_or_else(PoisonError::into_inner)
}

fn held(table: &Table, name: &str) -> io::Result<OwnedBytes> {
    locked(table).get(name).cloned().ok_or(ErrorKind::NotFound.into())
}

impl FileSet {
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder, _) => Some(folder),
            Self::Memory(_) => None,
        }
    }

    pub fn names(&self) -> io::Result<Vec<String>> {
        match self {
            Self::Folder(folder, _) => disk::names(folder),
            Self::Memory(table) => Ok(locked(table).keys().cloned().collect()),
        }
    }

    pub fn open(&self, name: &str) -> io::Result<Opened> {
        match self {
            Self::Folder(folder, _) => mapping::open(folder, name),
            Self::Memory(table) => held(table, name).map(Opened::Whole),
        }
    }

    pub fn size(&self, name: &str) -> io::Result<u64> {
        match self {
            Self::Folder(folder, _) => Ok(fs::metadata(folder.join(name))?.len()),
            Self::Memory(table) => Ok(held(table, name)?.len() as u64),
        }
    }

    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        match self {
            Self::Folder(folder, _) => fs::read(folder.join(name)),
            Self::Memory(table) => Ok(held(table, name)?.to_vec()),
        }
    }

    pub fn read_what_is_left(&self, name: &str) -> io::Result<Vec<u8>> {
        match self {
            Self::Folder(folder, _) => mapping::read_what_is_left(&folder.join(name)),
            Self::Memory(_) => self.read(name),
        }
    }

    pub fn create(&self, name: &str) -> io::Result<Box<dyn TerminatingWrite + Send + Sync>> {
        Ok(match self {
            Self::Folder(folder, access) => Box::new(NewFile::create(folder.join(name), access)?),
            Self::Memory(table) => {
                Box::new(NewInMemory { table: table.clone(), name: name.into(), bytes: Vec::new() })
            }
        })
    }

    pub fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Folder(folder, access) => disk::replace(&folder.join(name), bytes, access)?,
            Self::Memory(table) => {
                locked(table).insert(name.into(), OwnedBytes::new(bytes.to_vec()));
            }
        }
        Ok(())
    }

    pub fn remove(&self, name: &str) -> io::Result<()> {
        match self {
            Self::Folder(folder, _) => disk::remove(&folder.join(name))?,
            Self::Memory(table) => drop(locked(table).remove(name)),
        }
        Ok(())
    }

    /// Makes the names of new and replaced files last.
    pub fn sync(&self) -> io::Result<()> {
        self.folder().map_or(Ok(()), disk::sync_folder)
    }
}

impl TerminatingWrite for NewFile {
    fn terminate_ref(&mut self, _: AntiCallToken) -> io::Result<()> {
        self.finish()
    }
}

struct NewInMemory {
    table: Table,
    name: String,
    bytes: Vec<u8>,
}

impl Write for NewInMemory {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl TerminatingWrite for NewInMemory {
    fn terminate_ref(&mut self, _: AntiCallToken) -> io::Result<()> {
        self.bytes.shrink_to_fit();
        let bytes = OwnedBytes::new(std::mem::take(&mut self.bytes));
        locked(&self.table).insert(self.name.clone(), bytes);
        Ok(())
    }
}
