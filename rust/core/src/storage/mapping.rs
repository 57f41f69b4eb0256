//! Opens a file for reading: mapped into memory where that is safe, and otherwise read piecemeal.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use tantivy::directory::{FileHandle, MmapDirectory, OwnedBytes};
use tantivy::{Directory, HasLen};

/// A process may hold only so many mappings and open files. Smaller files are read whole.
const SMALL_BYTES: u64 = 32 << 10;
/// Further files that are not mapped are opened for each read. A clone of `HOLDERS` counts each.
const MOST_KEPT_OPEN: usize = 128;
static HOLDERS: LazyLock<Arc<()>> = LazyLock::new(Arc::default);

#[derive(Clone, Debug)]
pub enum Opened {
    /// Mapped, or in memory.
    Whole(OwnedBytes),
    Piecemeal(Arc<Unmapped>),
}

impl HasLen for Opened {
    fn len(&self) -> usize {
        match self {
            Self::Whole(bytes) => bytes.len(),
            Self::Piecemeal(file) => file.length,
        }
    }
}

impl FileHandle for Opened {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        match self {
            Self::Whole(bytes) => Ok(bytes.slice(range)),
            Self::Piecemeal(file) => file.read(range).map(OwnedBytes::new),
        }
    }
}

pub fn open(folder: &Path, name: &str) -> io::Result<Opened> {
    let mut file = File::open(folder.join(name))?;
    let length = file.metadata()?.len();
    if length < SMALL_BYTES {
        let mut bytes = Vec::with_capacity(length as usize);
        file.read_to_end(&mut bytes)?;
        return Ok(Opened::Whole(OwnedBytes::new(bytes)));
    }
    // When another host deletes a file, touching its mapping kills the process. A read only fails.
    if is_remote(&file) || std::env::var_os("COPYTRAIL_NO_MMAP").is_some() {
        let holder = Arc::clone(&HOLDERS);
        let kept = (Arc::strong_count(&holder) <= MOST_KEPT_OPEN).then_some((file, holder));
        let file = Unmapped { kept, path: folder.join(name), length: length as usize };
        return Ok(Opened::Piecemeal(Arc::new(file)));
    }
    let folder = MmapDirectory::open(folder).map_err(io::Error::other)?;
    folder.open_read(Path::new(name)).map_err(io::Error::other)?.read_bytes().map(Opened::Whole)
}

#[cfg(target_os = "linux")]
fn is_remote(file: &File) -> bool {
    const NETWORK_FILE_SYSTEMS: [u32; 11] = [
        0x6969,      // NFS
        0x517B,      // SMB
        0xFF53_4D42, // CIFS
        0xFE53_4D42, // SMB 2
        0x00C3_6400, // Ceph
        0x0BD0_0BD0, // Lustre
        0x4750_4653, // GPFS
        0x1983_0326, // BeeGFS
        0x5346_414F, // AFS
        0x0102_1997, // 9P
        0x6573_5546, // FUSE
    ];
    rustix::fs::fstatfs(file)
        .is_ok_and(|about| NETWORK_FILE_SYSTEMS.contains(&(about.f_type as u32)))
}

#[cfg(target_os = "macos")]
fn is_remote(file: &File) -> bool {
    const MNT_LOCAL: u32 = 0x1000;
    rustix::fs::fstatfs(file).is_ok_and(|about| about.f_flags & MNT_LOCAL == 0)
}

/// Windows lets nobody delete a mapped file.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn is_remote(_: &File) -> bool {
    false
}

#[derive(Debug)]
pub struct Unmapped {
    kept: Option<(File, Arc<()>)>,
    path: PathBuf,
    length: usize,
}

impl Unmapped {
    fn read(&self, range: Range<usize>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; range.len()];
        match &self.kept {
            Some((file, _)) => read_at(file, &mut bytes, range.start as u64)?,
            None => read_at(&File::open(&self.path)?, &mut bytes, range.start as u64)?,
        }
        Ok(bytes)
    }
}

/// Threads and forked children share a file's position, so it is not used.
#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(windows)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let read = std::os::windows::fs::FileExt::seek_read(file, bytes, offset)?;
    if read == bytes.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

/// A whole file, with zeros where the disk can't read it.
pub fn read_what_is_left(path: &Path) -> io::Result<Vec<u8>> {
    const SECTOR_BYTES: usize = 4096;
    let file = File::open(path)?;
    let mut bytes = vec![0; file.metadata()?.len() as usize];
    if read_at(&file, &mut bytes, 0).is_err() {
        for (number, sector) in bytes.chunks_mut(SECTOR_BYTES).enumerate() {
            let _ = read_at(&file, sector, (number * SECTOR_BYTES) as u64);
        }
    }
    Ok(bytes)
}
