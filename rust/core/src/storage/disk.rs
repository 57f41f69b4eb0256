//! The steps of which every write is made. Each is a named point at which tests can inject a fault.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::Access;
use super::faults::step;
use crate::interrupt;

/// Ends the name of a file that is about to replace another.
pub const UNFINISHED: &str = ".new";
const BUFFER_BYTES: usize = 128 << 10;

/// A file being written. It is open only during a write, since a thousand shards may each have one.
pub struct NewFile {
    path: PathBuf,
    access: Access,
    buffer: Vec<u8>,
}

impl NewFile {
    /// A failed write may have left a file of this name, which is replaced.
    pub fn create(path: PathBuf, access: &Access) -> io::Result<Self> {
        step("create", &path)?;
        unless_absent(fs::remove_file(&path))?;
        let mut options = File::options();
        access.withhold(options.write(true).create_new(true));
        options.open(&path)?;
        Ok(Self { path, access: access.clone(), buffer: Vec::new() })
    }

    /// When this returns, the content is on the disk.
    pub fn finish(&mut self) -> io::Result<()> {
        let file = self.append()?;
        self.access.grant(&file)?;
        step("sync", &self.path)?;
        file.sync_data()
    }

    fn append(&mut self) -> io::Result<File> {
        let bytes = std::mem::take(&mut self.buffer);
        // An error and no unwinding, since Tantivy's buffers write once more as they are dropped.
        if interrupt::is_requested() {
            return Err(io::Error::other("interrupted"));
        }
        step("write", &self.path)?;
        let mut file = File::options().append(true).open(&self.path)?;
        file.write_all(&bytes)?;
        Ok(file)
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() >= BUFFER_BYTES {
            self.append()?;
        }
        let taken = bytes.len().min(8 * BUFFER_BYTES);
        self.buffer.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Replaces a file in one atomic step, which lasts once its folder has been synced.
pub fn replace(path: &Path, bytes: &[u8], access: &Access) -> io::Result<()> {
    let mut next = path.as_os_str().to_owned();
    next.push(UNFINISHED);
    let mut file = NewFile::create(next.into(), access)?;
    file.write_all(bytes)?;
    file.finish()?;
    step("rename", path)?;
    fs::rename(&file.path, path)
}

pub fn sync_folder(folder: &Path) -> io::Result<()> {
    step("sync", folder)?;
    // Windows can't open a folder as a file, and needs no such step.
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

pub fn create_folder(folder: &Path, access: &Access) -> io::Result<()> {
    step("create", folder)?;
    fs::create_dir_all(folder)?;
    access.grant_folder(folder)
}

pub fn remove(file: &Path) -> io::Result<()> {
    step("remove", file)?;
    unless_absent(fs::remove_file(file))
}

pub fn remove_folder(folder: &Path) -> io::Result<()> {
    names(folder)?.iter().try_for_each(|name| remove(&folder.join(name)))?;
    step("remove", folder)?;
    unless_absent(fs::remove_dir(folder))
}

/// What a folder holds, sorted. One that is not there holds nothing.
pub fn names(folder: &Path) -> io::Result<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort_unstable();
    Ok(names)
}

fn unless_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
