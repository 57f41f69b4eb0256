//! An archive's folder: a manifest, the index that it names, and the writer's lock.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tantivy::Index;
use tantivy::directory::MmapDirectory;

use super::{blocks, fingerprints, schema};
use crate::text::ANALYSIS_VERSION;
use crate::{Error, Result};

pub const MANIFEST: &str = "copytrail-archive.json";
const NEXT_MANIFEST: &str = "copytrail-archive.json.new";
const LOCK: &str = "copytrail-archive.lock";
const FORMAT: u64 = 1;

fn analysis() -> Value {
    json!({
        "words": ANALYSIS_VERSION,
        "fingerprint_bits": fingerprints::BITS,
        "fingerprint_min_length": fingerprints::MIN_LENGTH,
        "block_words": blocks::BLOCK_WORDS,
        "overlap_words": blocks::OVERLAP_WORDS,
    })
}

pub struct Manifest {
    /// Counts rebuilds. It names the folder of the index.
    pub generation: u64,
    analysis: Value,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        let bytes = fs::read(folder.join(MANIFEST)).map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Error::NotAnArchive,
            _ => error.into(),
        })?;
        let damaged = || Error::Damaged(format!("{MANIFEST} cannot be understood"));
        let manifest: Value = serde_json::from_slice(&bytes).map_err(|_| damaged())?;
        match manifest["format"].as_u64().ok_or_else(damaged)? {
            FORMAT => Ok(Self {
                generation: manifest["generation"].as_u64().ok_or_else(damaged)?,
                analysis: manifest["analysis"].clone(),
            }),
            format => Err(Error::Incompatible(format!(
                "has format {format}, and this copytrail reads format {FORMAT}; upgrade copytrail"
            ))),
        }
    }

    /// Fingerprints made by other rules would quietly miss sources.
    pub fn require_our_analysis(&self) -> Result<()> {
        if self.analysis == analysis() {
            return Ok(());
        }
        Err(Error::Incompatible("was indexed with other analysis settings".into()))
    }

    /// Makes a generation the archive's index, in one atomic step.
    pub fn publish(folder: &Path, generation: u64) -> Result<()> {
        let manifest = json!({"format": FORMAT, "generation": generation, "analysis": analysis()});
        let mut file = File::create(folder.join(NEXT_MANIFEST))?;
        file.write_all(format!("{manifest:#}\n").as_bytes())?;
        file.sync_all()?;
        fs::rename(folder.join(NEXT_MANIFEST), folder.join(MANIFEST))?;
        #[cfg(unix)]
        File::open(folder)?.sync_all()?;
        Ok(())
    }
}

pub fn index_path(folder: &Path, generation: u64) -> PathBuf {
    folder.join(format!("index-{generation}"))
}

pub fn open_or_create_index(folder: &Path, generation: u64) -> Result<Index> {
    let path = index_path(folder, generation);
    fs::create_dir_all(&path)?;
    let directory = MmapDirectory::open(path).map_err(tantivy::TantivyError::from)?;
    let builder = Index::builder().schema(schema::schema()).settings(schema::settings());
    Ok(builder.open_or_create(directory)?)
}

/// Makes an empty archive, or finishes one whose creation was cut short. The manifest comes last.
pub fn create(folder: &Path) -> Result<()> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::NotEmpty);
    }
    fs::create_dir_all(folder)?;
    if fs::read_dir(folder)?.next().is_some() && !folder.join(LOCK).exists() {
        return Err(Error::NotEmpty);
    }
    let lock = WriteLock::take(folder)?;
    if folder.join(MANIFEST).exists() {
        return Ok(());
    }
    let ours = [folder.join(LOCK), folder.join(NEXT_MANIFEST), index_path(folder, 1)];
    for entry in fs::read_dir(folder)? {
        if !ours.contains(&entry?.path()) {
            return Err(Error::NotEmpty);
        }
    }
    open_or_create_index(folder, 1)?;
    let on_disk = OnDisk { lock, index: index_path(folder, 1) };
    on_disk.share_metadata();
    Manifest::publish(folder, 1)
}

/// An index that this process has the right to write.
pub struct OnDisk {
    pub lock: WriteLock,
    pub index: PathBuf,
}

impl OnDisk {
    /// Tantivy leaves two files readable by their owner alone, which would lock other users out.
    pub fn share_metadata(&self) {
        if let Ok(ordinary) = self.lock.0.metadata() {
            for name in ["meta.json", ".managed.json"] {
                let _ = fs::set_permissions(self.index.join(name), ordinary.permissions());
            }
        }
    }
}

/// The system frees it when its process dies.
pub struct WriteLock(File);

impl WriteLock {
    pub fn take(folder: &Path) -> Result<Self> {
        let file = File::options().create(true).append(true).open(folder.join(LOCK))?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(Error::Locked),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }
}

impl Drop for WriteLock {
    /// Closing would not do: a child forked in the meantime shares the open file.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}
