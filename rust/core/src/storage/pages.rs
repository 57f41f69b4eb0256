//! A checksum for each page of a file, so that a reader checks what it reads and nothing more.
//!
//! After a file's content come a CRC-32 for each page, the content's length, and a mark.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crc32fast::Hasher;
use tantivy::HasLen;
use tantivy::directory::{AntiCallToken, FileHandle, OwnedBytes, TerminatingWrite};

use super::mapping::Opened;

const PAGE_BYTES: usize = 4096;
const MARK: &[u8; 8] = b"ctpages1";
const TAIL_BYTES: usize = 16;

pub struct PageWriter<W> {
    file: W,
    page: Hasher,
    length: usize,
    sums: Vec<u8>,
}

impl<W> PageWriter<W> {
    pub fn new(file: W) -> Self {
        Self { file, page: Hasher::new(), length: 0, sums: Vec::new() }
    }

    fn end_page(&mut self) {
        self.sums.extend(std::mem::take(&mut self.page).finalize().to_le_bytes());
    }
}

impl<W: Write> Write for PageWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = PAGE_BYTES - self.length % PAGE_BYTES;
        let written = self.file.write(&bytes[..bytes.len().min(room)])?;
        self.page.update(&bytes[..written]);
        self.length += written;
        if written == room {
            self.end_page();
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl<W: TerminatingWrite> TerminatingWrite for PageWriter<W> {
    fn terminate_ref(&mut self, token: AntiCallToken) -> io::Result<()> {
        if !self.length.is_multiple_of(PAGE_BYTES) {
            self.end_page();
        }
        self.file
            .write_all(&[&self.sums[..], &(self.length as u64).to_le_bytes(), MARK].concat())?;
        self.file.terminate_ref(token)
    }
}

/// A file's content. Each page is checked when it is first read.
#[derive(Debug)]
pub struct CheckedPages {
    name: String,
    file: Opened,
    length: usize,
    sums: OwnedBytes,
    checked: Vec<AtomicU64>,
}

impl CheckedPages {
    /// `None` for a file that has no such checksums, or has lost its end.
    pub fn open(name: &str, file: &Opened) -> io::Result<Option<Self>> {
        let Some(tail_start) = file.len().checked_sub(TAIL_BYTES) else { return Ok(None) };
        let tail = file.read_bytes(tail_start..file.len())?;
        let Some((length, mark)) = tail.split_first_chunk() else { return Ok(None) };
        let length = u64::from_le_bytes(*length) as usize;
        let pages = length.div_ceil(PAGE_BYTES);
        if mark != MARK || length.checked_add(4 * pages) != Some(tail_start) {
            return Ok(None);
        }
        Ok(Some(Self {
            name: name.into(),
            file: file.clone(),
            length,
            sums: file.read_bytes(length..tail_start)?,
            checked: (0..pages.div_ceil(64)).map(|_| AtomicU64::new(0)).collect(),
        }))
    }

    /// As `read_bytes`, but with no count of references to keep, which matters for many small reads.
    #[inline]
    pub fn bytes(&self, range: Range<usize>) -> io::Result<Cow<'_, [u8]>> {
        let mut pages = range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES);
        match &self.file {
            Opened::Whole(whole) if pages.all(|page| self.is_checked(page)) => {
                Ok(Cow::Borrowed(&whole.as_slice()[range]))
            }
            _ => Ok(Cow::Owned(self.read_bytes(range)?.to_vec())),
        }
    }

    /// Brings a byte into the cache.
    #[inline]
    pub fn preload(&self, at: usize) {
        if let Opened::Whole(whole) = &self.file {
            std::hint::black_box(whole.as_slice().get(at).copied());
        }
    }

    #[inline]
    fn is_checked(&self, page: usize) -> bool {
        self.checked[page / 64].load(Relaxed) >> (page % 64) & 1 == 1
    }

    fn damaged(&self) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, format!("{} fails its checksum", self.name))
    }
}

impl HasLen for CheckedPages {
    fn len(&self) -> usize {
        self.length
    }
}

impl FileHandle for CheckedPages {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        let pages = range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES);
        if pages.clone().all(|page| self.is_checked(page)) {
            return self.file.read_bytes(range);
        }
        let start = pages.start * PAGE_BYTES;
        let bytes = self.file.read_bytes(start..self.length.min(pages.end * PAGE_BYTES))?;
        for (page, content) in pages.zip(bytes.chunks(PAGE_BYTES)) {
            if crc32fast::hash(content).to_le_bytes() != self.sums[4 * page..4 * page + 4] {
                return Err(self.damaged());
            }
            self.checked[page / 64].fetch_or(1 << (page % 64), Relaxed);
        }
        Ok(bytes.slice(range.start - start..range.end - start))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::storage::FileSet;

    #[test]
    fn a_read_fails_just_if_it_touches_a_damaged_page() {
        let mut random = fastrand::Rng::with_seed(3);
        for length in [1, PAGE_BYTES - 1, PAGE_BYTES, PAGE_BYTES + 1, 70 * PAGE_BYTES + 9] {
            let content: Vec<u8> = (0..length).map(|_| random.u8(..)).collect();
            let file_set = FileSet::Memory(Arc::default());
            let mut writer = PageWriter::new(file_set.create("file").unwrap());
            content.chunks(1500).for_each(|chunk| writer.write_all(chunk).unwrap());
            writer.terminate().unwrap();
            let (mut bytes, flipped) = (file_set.read("file").unwrap(), random.usize(..length));
            bytes[flipped] ^= 1;
            let file = Opened::Whole(OwnedBytes::new(bytes));
            let pages = CheckedPages::open("file", &file).unwrap().unwrap();
            for _ in 0..500 {
                let start = random.usize(..length);
                let range = start..length.min(start + random.usize(1..3 * PAGE_BYTES));
                let is_hit = range.clone().any(|at| at / PAGE_BYTES == flipped / PAGE_BYTES);
                let read = pages.read_bytes(range.clone()).ok().map(|bytes| bytes.to_vec());
                assert_eq!(read, pages.bytes(range.clone()).ok().map(Cow::into_owned));
                assert_eq!(read, (!is_hit).then(|| content[range].to_vec()));
            }
        }
    }
}
