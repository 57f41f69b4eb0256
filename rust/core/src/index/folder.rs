//! An archive's folder: a manifest, the index that it names, and the writer's lock.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tantivy::directory::{INDEX_WRITER_LOCK, MmapDirectory};
use tantivy::{Index, SegmentMeta};

use super::{blocks, fingerprints, schema};
use crate::text::ANALYSIS_VERSION;
use crate::{Error, Result};

pub const MANIFEST: &str = "copytrail-archive.json";
const NEXT_MANIFEST: &str = "copytrail-archive.json.new";
const LOCK: &str = "copytrail-archive.lock";
pub const META: &str = "meta.json";
const MANAGED: &str = ".managed.json";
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

fn read_manifest(folder: &Path) -> Result<Value> {
    let bytes = fs::read(folder.join(MANIFEST)).map_err(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Error::NotAnArchive,
        _ => error.into(),
    })?;
    let manifest: Value = serde_json::from_slice(&bytes).map_err(|_| unclear_manifest())?;
    match manifest["format"].as_u64().ok_or_else(unclear_manifest)? {
        FORMAT => Ok(manifest),
        format => Err(Error::Incompatible(format!(
            "has format {format}, and this copytrail reads format {FORMAT}; upgrade copytrail"
        ))),
    }
}

fn unclear_manifest() -> Error {
    Error::Damaged(format!("{MANIFEST} cannot be understood"))
}

/// Replaces the manifest in one atomic step.
fn write_manifest(folder: &Path, manifest: &Value) -> Result<()> {
    let mut file = File::create(folder.join(NEXT_MANIFEST))?;
    file.write_all(format!("{manifest:#}\n").as_bytes())?;
    file.sync_all()?;
    fs::rename(folder.join(NEXT_MANIFEST), folder.join(MANIFEST))?;
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(())
}

/// The manifest of one shard.
pub struct Manifest {
    /// Counts rebuilds. It names the folder of the index.
    pub generation: u64,
    analysis: Value,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        let manifest = read_manifest(folder)?;
        let generation = manifest["generation"].as_u64().ok_or_else(unclear_manifest)?;
        Ok(Self { generation, analysis: manifest["analysis"].clone() })
    }

    /// Fingerprints made by other rules would quietly miss sources.
    pub fn require_our_analysis(&self) -> Result<()> {
        if self.analysis == analysis() {
            return Ok(());
        }
        let cause = "was indexed with other analysis settings; run `copytrail rebuild` on it";
        Err(Error::Incompatible(cause.into()))
    }
}

fn shard_path(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("shard-{number:04}"))
}

pub fn shards(folder: &Path) -> Result<Vec<PathBuf>> {
    let Some(count) = read_manifest(folder)?["shards"].as_u64() else {
        return Manifest::read(folder).map(|_| vec![folder.to_owned()]);
    };
    if count == 0 || shard_path(folder, count as usize).exists() {
        return Err(Error::Damaged(format!("it has more shards than {MANIFEST} says")));
    }
    let present = |number| {
        let shard = shard_path(folder, number);
        let missing = || Error::Damaged(format!("shard-{number:04} is missing"));
        shard.join(MANIFEST).exists().then_some(shard).ok_or_else(missing)
    };
    (0..count as usize).map(present).collect()
}

pub fn open_index(path: &Path) -> Result<Index> {
    let damaged = |error: &dyn std::fmt::Display| {
        let cause: String = error.to_string().chars().take(160).collect();
        Error::Damaged(format!("{META} or {MANAGED} in {} cannot be read: {cause}", path.display()))
    };
    match fs::read(path.join(META)) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Index::open_in_dir(path).map_err(|error| damaged(&error)),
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
pub fn create(folder: &Path, shards: usize) -> Result<()> {
    if folder.join(MANIFEST).exists() {
        return Ok(());
    }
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
    let mut ours = vec![folder.join(LOCK), folder.join(NEXT_MANIFEST)];
    match shards {
        1 => ours.push(index_path(folder, 1)),
        _ => ours.extend((0..shards).map(|number| shard_path(folder, number))),
    }
    for entry in fs::read_dir(folder)? {
        if !ours.contains(&entry?.path()) {
            return Err(Error::NotEmpty);
        }
    }
    if shards > 1 {
        (0..shards).try_for_each(|number| create(&shard_path(folder, number), 1))?;
        return write_manifest(folder, &json!({"format": FORMAT, "shards": shards}));
    }
    open_or_create_index(folder, 1)?;
    OnDisk { lock, folder: folder.to_owned(), generation: 1 }.publish()
}

/// A generation of an index that this process has the right to write.
pub struct OnDisk {
    lock: WriteLock,
    folder: PathBuf,
    generation: u64,
}

impl OnDisk {
    /// Clears away what a writer that was killed has left.
    pub fn claim(lock: WriteLock, folder: &Path, current: u64, generation: u64) -> Result<Self> {
        remove_generations_but(folder, current)?;
        // Our lock decides. Tantivy's can linger in a child that an earlier writer forked.
        let _ = fs::remove_file(index_path(folder, current).join(&INDEX_WRITER_LOCK.filepath));
        Ok(Self { lock, folder: folder.to_owned(), generation })
    }

    pub fn publish(&self) -> Result<()> {
        self.share_metadata();
        let generation = self.generation;
        let manifest = json!({"format": FORMAT, "generation": generation, "analysis": analysis()});
        write_manifest(&self.folder, &manifest)?;
        remove_generations_but(&self.folder, generation)
    }

    /// Tantivy leaves two files readable by their owner alone, which would lock other users out.
    pub fn share_metadata(&self) {
        if let Ok(ordinary) = self.lock.0.metadata() {
            for name in [META, MANAGED] {
                let file = index_path(&self.folder, self.generation).join(name);
                let _ = fs::set_permissions(file, ordinary.permissions());
            }
        }
    }

    /// Removes the files of other segments, which Tantivy can lose track of in a crash.
    pub fn keep_only(&self, segments: &[SegmentMeta]) -> Result<()> {
        let live: Vec<String> = segments.iter().map(|segment| segment.id().uuid_string()).collect();
        for entry in fs::read_dir(index_path(&self.folder, self.generation))? {
            let path = entry?.path();
            let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            let id = name.split('.').next().unwrap_or_default();
            let is_segment = id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
            if name.starts_with(".tmp") || (is_segment && !live.iter().any(|own| own == id)) {
                fs::remove_file(&path)?;
            }
        }
        Ok(())
    }
}

/// A rebuild that was cut short leaves the next generation behind, or the one before.
fn remove_generations_but(folder: &Path, current: u64) -> Result<()> {
    for other in [current.saturating_sub(1), current + 1].map(|other| index_path(folder, other)) {
        if other.is_dir() && other != index_path(folder, current) {
            fs::remove_dir_all(other)?;
        }
    }
    Ok(())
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
