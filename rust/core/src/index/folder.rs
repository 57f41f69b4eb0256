//! An archive's folder: its manifest, its shards or the generations of its index, and its lock.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::commit::Commit;
use super::{blocks, fingerprints, format_one};
use crate::storage::disk::{self, UNFINISHED};
use crate::storage::{Access, FileLock, FileSet};
use crate::text::Analysis;
use crate::{Error, Result};

pub const MANIFEST: &str = "copytrail-archive.json";
pub const LOCK: &str = "copytrail-archive.lock";
const JOURNAL: &str = "copytrail-archive.journal";
const GENERATION: &str = "index-";
const SHARD: &str = "shard-";
const FORMAT: u64 = 2;
/// Stands for the model and the rules that make sketches. Those of any other count as none.
const MEANING: u64 = 1;

fn settings_of(analysis: Analysis) -> Value {
    let bits = if analysis == Analysis::First { format_one::BITS } else { fingerprints::BITS };
    json!({
        "words": analysis as u32,
        "fingerprint_bits": bits,
        "fingerprint_min_length": fingerprints::MIN_LENGTH,
        "block_words": blocks::BLOCK_WORDS,
        "overlap_words": blocks::OVERLAP_WORDS,
    })
}

fn read_manifest(folder: &Path) -> Result<Value> {
    let bytes = fs::read(folder.join(MANIFEST)).map_err(|error| match error.kind() {
        ErrorKind::NotFound if holds_text(folder) => {
            Error::Damaged(format!("{MANIFEST} is missing"))
        }
        ErrorKind::NotFound | ErrorKind::NotADirectory => Error::NotAnArchive,
        _ => error.into(),
    })?;
    let manifest: Value = serde_json::from_slice(&bytes).map_err(|_| unclear_manifest())?;
    match manifest["format"].as_u64().ok_or_else(unclear_manifest)? {
        1..=FORMAT => Ok(manifest),
        0 => Err(unclear_manifest()),
        format => Err(Error::Incompatible(format!(
            "has format {format}, and this copytrail reads formats up to {FORMAT}; upgrade copytrail"
        ))),
    }
}

fn unclear_manifest() -> Error {
    Error::Damaged(format!("{MANIFEST} cannot be understood"))
}

/// New files get the permissions that the manifest has.
fn access(folder: &Path) -> Access {
    let manifest = folder.join(MANIFEST);
    Access::like(&if manifest.exists() { manifest } else { folder.join(LOCK) })
}

fn write_manifest(folder: &Path, manifest: &Value) -> Result<()> {
    disk::sync_folder(folder)?;
    let text = format!("{manifest:#}\n");
    Ok(disk::replace(&folder.join(MANIFEST), text.as_bytes(), &access(folder))?)
}

/// The manifest of one shard.
pub struct Manifest {
    /// Counts rebuilds. It names the folder of the index.
    pub generation: u64,
    pub has_sketches: bool,
    analysis: Value,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        let manifest = read_manifest(folder)?;
        let generation = manifest["generation"].as_u64().ok_or_else(unclear_manifest)?;
        let has_sketches = manifest["meaning"] == MEANING;
        Ok(Self { generation, has_sketches, analysis: manifest["analysis"].clone() })
    }

    /// Makes a generation the archive's. It lasts after `sweep_generations`.
    pub fn publish(folder: &Path, generation: u64, has_sketches: bool) -> Result<()> {
        let mut manifest = json!({"format": FORMAT, "generation": generation, "analysis": settings_of(Analysis::Current)});
        if has_sketches {
            manifest["meaning"] = MEANING.into();
        }
        write_manifest(folder, &manifest)
    }

    /// Fingerprints made by other rules would quietly miss sources.
    pub fn analysis(&self) -> Result<Analysis> {
        let known = [Analysis::Current, Analysis::First];
        known.into_iter().find(|&analysis| self.analysis == settings_of(analysis)).ok_or_else(
            || {
                let cause =
                    "was indexed with other analysis settings; run `copytrail rebuild` on it";
                Error::Incompatible(cause.into())
            },
        )
    }
}

/// The numbers of the folders whose names have a prefix, in order.
fn numbered(folder: &Path, prefix: &str) -> Vec<u64> {
    let names = disk::names(folder).unwrap_or_default();
    let mut numbers: Vec<u64> =
        names.iter().filter_map(|name| name.strip_prefix(prefix)?.parse().ok()).collect();
    numbers.sort_unstable();
    numbers
}

pub fn generations(folder: &Path) -> Vec<u64> {
    numbered(folder, GENERATION)
}

fn generation_path(folder: &Path, generation: u64) -> PathBuf {
    folder.join(format!("{GENERATION}{generation}"))
}

pub fn file_set(folder: &Path, generation: u64) -> FileSet {
    FileSet::Folder(generation_path(folder, generation), access(folder))
}

/// Tells an archive that has lost its manifest from one whose creation was cut short.
fn holds_text(folder: &Path) -> bool {
    let has_store = |generation| {
        let names = file_set(folder, generation).names().unwrap_or_default();
        names.iter().any(|name| name.ends_with(".store"))
    };
    generations(folder).into_iter().any(has_store)
        || numbered(folder, SHARD).into_iter().any(|shard| holds_text(&shard_path(folder, shard)))
}

/// An empty index beside those that are there, with their permissions.
pub fn next_generation(folder: &Path) -> Result<(u64, Commit)> {
    let present = generations(folder);
    let model = present.first().map_or(folder.to_owned(), |&first| generation_path(folder, first));
    let next = present.last().map_or(1, |last| last + 1);
    disk::create_folder(&generation_path(folder, next), &Access::like(&model))?;
    Ok((next, Commit::empty(file_set(folder, next))?))
}

pub fn remove_generation(folder: &Path, generation: u64) -> Result<()> {
    Ok(disk::remove_folder(&generation_path(folder, generation))?)
}

/// Deletes all but the manifest's generation, if that one is there and has its text.
pub fn sweep_generations(folder: &Path) -> Result<()> {
    let current = Manifest::read(folder)?.generation;
    let mut others = generations(folder);
    others.retain(|&other| other != current);
    if !others.is_empty() {
        Commit::read(file_set(folder, current))?.require_text()?;
        disk::sync_folder(folder)?;
    }
    others.into_iter().try_for_each(|other| remove_generation(folder, other))
}

fn shard_path(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("{SHARD}{number:04}"))
}

/// The folders of an archive's shards, in order. A plain archive is the only shard of itself.
pub fn shards(folder: &Path) -> Result<Vec<PathBuf>> {
    let Some(count) = read_manifest(folder)?["shards"].as_u64() else {
        return Manifest::read(folder).map(|_| vec![folder.to_owned()]);
    };
    if count == 0 || shard_path(folder, count).exists() {
        return Err(Error::Damaged(format!("it has more shards than {MANIFEST} says")));
    }
    let present = |number| {
        let shard = shard_path(folder, number);
        let missing = || Error::Damaged(format!("{SHARD}{number:04} is missing"));
        shard.join(MANIFEST).exists().then_some(shard).ok_or_else(missing)
    };
    (0..count).map(present).collect()
}

/// Like `shards`, for an archive whose manifest or shards may be lost.
pub fn shards_that_should_be(folder: &Path) -> Result<Vec<PathBuf>> {
    let stated = match read_manifest(folder) {
        Err(Error::Damaged(_)) => 0,
        manifest => manifest?["shards"].as_u64().unwrap_or(0),
    };
    Ok(match numbered(folder, SHARD).last().map_or(0, |last| last + 1).max(stated) {
        0 => vec![folder.to_owned()],
        count => (0..count).map(|number| shard_path(folder, number)).collect(),
    })
}

/// Gives a sharded archive back its manifest, and an empty shard for each that is gone.
pub fn restore_shards(folder: &Path, count: u64) -> Result<()> {
    let shards: Vec<_> = (0..count).map(|number| shard_path(folder, number)).collect();
    for shard in shards.iter().filter(|shard| !shard.exists()) {
        disk::create_folder(shard, &Access::like(folder))?;
    }
    for shard in shards.iter().filter(|shard| !shard.join(LOCK).exists()) {
        FileLock::exclusive(&shard.join(LOCK), &access(folder))?;
    }
    write_manifest(folder, &json!({"format": FORMAT, "shards": count}))
}

/// Makes an empty archive, or finishes one whose creation was cut short. The manifest comes last.
pub fn create(folder: &Path, shards: u64) -> Result<()> {
    if folder.join(MANIFEST).exists() {
        return Ok(());
    }
    if folder.exists() && !folder.is_dir() {
        return Err(Error::NotEmpty);
    }
    if holds_text(folder) {
        return read_manifest(folder).map(drop);
    }
    disk::create_folder(folder, &Access::default())?;
    if !disk::names(folder)?.is_empty() && !folder.join(LOCK).exists() {
        return Err(Error::NotEmpty);
    }
    let _lock = FileLock::exclusive(&folder.join(LOCK), &Access::default())?;
    if folder.join(MANIFEST).exists() {
        return Ok(());
    }
    let mut ours = vec![folder.join(LOCK), folder.join(format!("{MANIFEST}{UNFINISHED}"))];
    match shards {
        1 => ours.push(generation_path(folder, 1)),
        _ => ours.extend((0..shards).map(|number| shard_path(folder, number))),
    }
    if disk::names(folder)?.iter().any(|name| !ours.contains(&folder.join(name))) {
        return Err(Error::NotEmpty);
    }
    if shards > 1 {
        (0..shards).try_for_each(|number| create(&shard_path(folder, number), 1))?;
        write_manifest(folder, &json!({"format": FORMAT, "shards": shards}))?;
    } else {
        disk::create_folder(&generation_path(folder, 1), &Access::default())?;
        let mut commit = Commit::empty(file_set(folder, 1))?;
        commit.advance(Vec::new(), false)?;
        commit.file_set.sync()?;
        Manifest::publish(folder, 1, false)?;
    }
    Ok(disk::sync_folder(folder)?)
}

/// The right to write an archive with all its shards, or one shard.
///
/// A shard's writer also holds a share of the whole's lock. A writer of the whole therefore needs
/// only that one, and not an open file for each shard.
pub struct WriteLock {
    _own: FileLock,
    _whole: Option<FileLock>,
}

impl WriteLock {
    pub fn take(folder: &Path) -> Result<Self> {
        let is_shard = folder.file_name().is_some_and(|n| n.to_string_lossy().starts_with(SHARD));
        let whole = folder.parent().filter(|parent| is_shard && parent.join(MANIFEST).exists());
        let share = |whole: &Path| FileLock::shared(&whole.join(LOCK), &access(whole));
        Ok(Self {
            _whole: whole.map(share).transpose()?,
            _own: FileLock::exclusive(&folder.join(LOCK), &access(folder))?,
        })
    }
}

/// What a writer noted before work that takes several commits. Empty if that was finished.
pub fn read_journal(folder: &Path) -> Result<Vec<u8>> {
    match fs::read(folder.join(JOURNAL)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        bytes => Ok(bytes?),
    }
}

pub fn write_journal(folder: &Path, bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        return Ok(disk::remove(&folder.join(JOURNAL))?);
    }
    disk::replace(&folder.join(JOURNAL), bytes, &access(folder))?;
    Ok(disk::sync_folder(folder)?)
}
