//! A second copy of what a segment's records say about its documents.
//!
//! It names the documents whose records are lost, and gives the blocks' ranks without a read for
//! each. The segments of format 1 have none.

use std::io::{ErrorKind, Write};

use tantivy::directory::TerminatingWrite;
use tantivy::index::SegmentId;

use super::record::{Key, Record, seal, take, unsealed};
use super::salvage::Lost;
use super::stored::Records;
use crate::storage::FileSet;
use crate::{Error, Result};

/// Its name starts unlike the segment's other files, so that what loses those can spare it.
pub const PREFIX: &str = "catalogue-";

pub fn name(segment: SegmentId) -> String {
    format!("{PREFIX}{}.list", segment.uuid_string())
}

/// A document in a segment, whether or not it has since been deleted.
pub struct Listed {
    pub key: Key,
    pub blocks: u32,
    pub lost: Lost,
}

#[derive(Default)]
pub struct Catalogue {
    ranks: Vec<u8>,
    documents: Vec<u8>,
}

impl Catalogue {
    pub fn of(records: &Records) -> Result<Self> {
        let mut catalogue = Self::default();
        for block in 0..records.blocks() {
            records.read(block, |record| {
                catalogue.push(&record);
                Some(())
            })?;
        }
        Ok(catalogue)
    }

    pub fn push(&mut self, record: &Record) {
        self.ranks.extend(record.rank.to_le_bytes());
        if record.ordinal == 0 {
            let numbers = [record.blocks, record.header.len() as u32].map(u32::to_le_bytes);
            self.documents.extend([&record.key, numbers.as_flattened(), record.header].concat());
        }
    }

    pub fn write(&self, segment: SegmentId, file_set: &FileSet) -> Result<()> {
        let mut bytes =
            [&[0; 4], &(self.ranks.len() as u32).to_le_bytes(), &self.ranks[..]].concat();
        zstd::stream::copy_encode(&self.documents[..], &mut bytes, 1)?;
        seal(&mut bytes);
        let mut file = file_set.create(&name(segment))?;
        file.write_all(&bytes)?;
        Ok(file.terminate()?)
    }
}

/// `parse` gets the ranks and the compressed documents, if the file is there.
fn read<T>(
    file_set: &FileSet,
    segment: SegmentId,
    parse: impl FnOnce(&[u8], &[u8]) -> Option<T>,
) -> Result<Option<T>> {
    let bytes = match file_set.read(&name(segment)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        bytes => bytes?,
    };
    let parsed = unsealed(&bytes).and_then(|mut bytes| {
        let length = u32::from_le_bytes(take(&mut bytes)?);
        let (ranks, documents) = bytes.split_at_checked(length as usize)?;
        parse(ranks, documents)
    });
    parsed.map(Some).ok_or_else(|| Error::Damaged(format!("{} fails its checksum", name(segment))))
}

pub fn ranks(file_set: &FileSet, segment: SegmentId) -> Result<Option<Vec<u64>>> {
    read(file_set, segment, |ranks, _| {
        Some(ranks.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect())
    })
}

/// In the order of their blocks.
pub fn documents(file_set: &FileSet, segment: SegmentId) -> Result<Option<Vec<Listed>>> {
    read(file_set, segment, |_, compressed| {
        let bytes = zstd::decode_all(compressed).ok()?;
        let (mut bytes, mut listed) = (&bytes[..], Vec::new());
        while let Some(key) = take(&mut bytes) {
            let mut number = || take(&mut bytes).map(u32::from_le_bytes);
            let (blocks, length) = (number()?, number()?);
            let header = bytes.split_off(..length as usize)?.into();
            listed.push(Listed { key, blocks, lost: Lost { header, rank: None } });
        }
        Some(listed)
    })
}
