//! The stored form of one block: a checksum, fixed fields, then the key, the header and the text.

use std::cell::RefCell;
use std::io;

use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe;

use crate::text::MAX_TEXT_BYTES;

/// Higher levels gain little on so few bytes.
const ZSTD_LEVEL: i32 = 1;
const CHECKSUM_BYTES: usize = 4;

pub type Key = [u8; 16];

pub struct Record<'a> {
    /// The block's number within its document, and how many the document has.
    pub ordinal: u32,
    pub blocks: u32,
    /// How many bytes of the text come before the next block starts.
    pub owned: u32,
    /// Stands for the block's identity where a tie must be broken.
    pub rank: u64,
    /// The same in all the document's blocks, and in no other's.
    pub key: Key,
    /// The caller's. Empty except in a first block.
    pub header: &'a [u8],
    pub compressed: &'a [u8],
}

impl<'a> Record<'a> {
    pub fn encode(&self) -> Vec<u8> {
        let numbers = [0, self.ordinal, self.blocks, self.owned, self.header.len() as u32];
        let numbers = numbers.map(u32::to_le_bytes).concat();
        let rank = self.rank.to_le_bytes();
        let mut bytes = [&numbers[..], &rank, &self.key, self.header, self.compressed].concat();
        seal(&mut bytes);
        bytes
    }

    /// `None` if the bytes are damaged.
    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        Self::parse(unsealed(bytes)?)
    }

    /// What has the shape of a record at the start of some bytes, sound or not, and its length.
    pub fn at_start_of(bytes: &'a [u8]) -> Option<(Self, usize)> {
        let record = Self::parse(bytes.get(CHECKSUM_BYTES..)?)?;
        let is_first = record.ordinal == 0;
        let fits = record.ordinal < record.blocks
            && (record.blocks as usize) < MAX_TEXT_BYTES
            && (is_first || record.header.is_empty())
            && record.compressed.starts_with(&zstd_safe::MAGICNUMBER.to_le_bytes());
        fits.then_some(())?;
        let frame = zstd_safe::find_frame_compressed_size(record.compressed).unwrap_or(0);
        let length = bytes.len() - record.compressed.len() + frame;
        Some((record, length))
    }

    fn parse(mut bytes: &'a [u8]) -> Option<Self> {
        let mut number = || take(&mut bytes).map(u32::from_le_bytes);
        let (ordinal, blocks, owned, header_length) = (number()?, number()?, number()?, number()?);
        let (rank, key) = (u64::from_le_bytes(take(&mut bytes)?), take(&mut bytes)?);
        let (header, compressed) = bytes.split_at_checked(header_length as usize)?;
        Some(Self { ordinal, blocks, owned, rank, key, header, compressed })
    }

    pub fn text(&self) -> Option<String> {
        let size = zstd_safe::get_frame_content_size(self.compressed).ok()??;
        let size = usize::try_from(size).ok().filter(|&size| size <= MAX_TEXT_BYTES)?;
        let bytes = DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(self.compressed, size));
        String::from_utf8(bytes.ok()?).ok()
    }
}

pub fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// Puts a checksum of the rest in the first bytes.
pub fn seal(bytes: &mut [u8]) {
    let (checksum, rest) = bytes.split_at_mut(CHECKSUM_BYTES);
    checksum.copy_from_slice(&crc32fast::hash(rest).to_le_bytes());
}

pub fn unsealed(mut bytes: &[u8]) -> Option<&[u8]> {
    (u32::from_le_bytes(take(&mut bytes)?) == crc32fast::hash(bytes)).then_some(bytes)
}

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

pub fn compress(text: &str) -> io::Result<Vec<u8>> {
    COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_compression_level(ZSTD_LEVEL)?;
        let mut compressed = compressor.compress(text.as_bytes())?;
        compressed.shrink_to_fit();
        Ok(compressed)
    })
}
