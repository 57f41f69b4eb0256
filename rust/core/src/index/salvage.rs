//! Finds the documents that are whole in damaged files.
//!
//! A record carries its own checksum and its document's key, so it is found by searching the bytes.
//! Nothing else need be sound: the list of segments, the store's own index, or any other record.

use std::collections::{BTreeMap, HashSet};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use tantivy::directory::FileSlice;
use tantivy::fastfield::AliveBitSet;
use tantivy::index::SegmentId;
use tantivy::{Directory, Index, SegmentMeta};

use super::catalogue::{self, Listed};
use super::commit::{Commit, segment_of};
use super::record::{Key, Record};
use super::stored::{Records, Stored};
use crate::storage::FileSet;
use crate::text::hash;
use crate::{Result, interrupt};

#[derive(Default)]
pub struct Salvage {
    pub documents: Vec<Stored>,
    pub lost: Vec<Lost>,
    /// More may be lost, of which not even a header is left.
    pub more_may_be_lost: bool,
    /// A list of deletes is lost, so documents that had been replaced or removed may be back.
    pub deletes_are_lost: bool,
}

/// A document of which only the header is left.
#[derive(Clone)]
pub struct Lost {
    pub header: Vec<u8>,
    /// Where the header comes from a damaged record, that record's rank.
    pub(super) rank: Option<u64>,
}

impl Lost {
    /// Whether the header can be trusted, given the rank that follows from it.
    pub fn fits(&self, rank: u64) -> bool {
        self.rank.is_none_or(|own| own == hash::step(rank, 0))
    }
}

/// A record at some bytes of a store.
struct Carved {
    bytes: Range<usize>,
    key: Key,
    ordinal: u32,
    blocks: u32,
    lost: Lost,
    is_sound: bool,
}

/// One segment's documents, by fate. A merge keeps keys, so a key may be in several segments.
#[derive(Default)]
struct Fates {
    whole: Vec<Stored>,
    hit: Vec<Listed>,
    deleted: HashSet<Key>,
}

impl Salvage {
    pub(super) fn of(generations: &[FileSet]) -> Result<Self> {
        let mut salvage = Self { more_may_be_lost: generations.is_empty(), ..Self::default() };
        let mut fates = Fates::default();
        for file_set in generations {
            let (index, names) = (Commit::empty(file_set.clone())?.index, file_set.names()?);
            for (id, meta) in segments(file_set, &names) {
                let alive = newest_deletes(&index, &names, id, meta.as_ref());
                salvage.search(file_set, &index, id, meta, alive, &mut fates)?;
            }
        }
        let mut settled = fates.deleted;
        salvage.documents = fates.whole.into_iter().filter(|d| settled.insert(d.key)).collect();
        let lost = fates.hit.into_iter().filter(|listed| settled.insert(listed.key));
        salvage.lost = lost.map(|listed| listed.lost).collect();
        Ok(salvage)
    }

    fn search(
        &mut self,
        file_set: &FileSet,
        index: &Index,
        id: SegmentId,
        meta: Option<SegmentMeta>,
        alive: Deletes,
        fates: &mut Fates,
    ) -> Result<()> {
        let name = format!("{}.store", id.uuid_string());
        let (carved, file) = match file_set.read_what_is_left(&name) {
            Err(error) if error.kind() == ErrorKind::NotFound => (Vec::new(), FileSlice::empty()),
            bytes => (carve(&bytes?), FileSlice::new(Arc::new(file_set.open(&name)?))),
        };
        let (listed, is_complete) = match catalogue::documents(file_set, id) {
            Ok(Some(listed)) => (listed, true),
            _ => {
                let listed = first_records(&carved);
                let blocks = listed.iter().map(|listed| u64::from(listed.blocks)).sum::<u64>();
                let is_complete = meta.is_some_and(|meta| u64::from(meta.max_doc()) == blocks)
                    || index.directory().validate_checksum(Path::new(&name)).unwrap_or(false);
                (listed, is_complete)
            }
        };
        self.more_may_be_lost |= !is_complete;
        match alive {
            Deletes::None => {}
            // Deletes go by block number, which only a complete list gives.
            Deletes::Known(alive) if is_complete => {
                let mut first = 0;
                for listed in &listed {
                    if first < alive.bitset().max_value() && alive.is_deleted(first) {
                        fates.deleted.insert(listed.key);
                    }
                    first += listed.blocks;
                }
            }
            _ => self.deletes_are_lost |= !carved.is_empty(),
        }
        let sound: Vec<&Carved> = carved.iter().filter(|record| record.is_sound).collect();
        let slices = sound.iter().map(|record| file.slice(record.bytes.clone())).collect();
        let (records, mut block) = (Arc::new(Records::carved(id, slices)), 0);
        for document in sound.chunk_by(|x, y| x.key == y.key) {
            if document.len() == document[0].blocks as usize {
                fates.whole.push(Stored::at(&records, block)?);
            }
            block += document.len() as u32;
        }
        fates.hit.extend(listed);
        Ok(())
    }
}

/// The committed segments. If the list of them can't be trusted, every one that has a file.
fn segments(file_set: &FileSet, names: &[String]) -> BTreeMap<SegmentId, Option<SegmentMeta>> {
    let ids = names.iter().filter_map(|name| SegmentId::from_uuid_string(segment_of(name)?).ok());
    let mut present: BTreeMap<_, _> = ids.map(|id| (id, None)).collect();
    let Ok(commit) = Commit::read(file_set.clone()) else { return present };
    let metas = commit.segments.iter().map(|segment| (segment.id(), Some(segment.meta().clone())));
    let mut listed: BTreeMap<_, _> = metas.collect();
    if listed.keys().all(|id| present.contains_key(id)) {
        return listed;
    }
    present.append(&mut listed);
    present
}

enum Deletes {
    None,
    Known(AliveBitSet),
    Lost,
}

/// The committed list of deletes if its file is there, and otherwise the last that was written.
fn newest_deletes(
    index: &Index,
    names: &[String],
    id: SegmentId,
    meta: Option<&SegmentMeta>,
) -> Deletes {
    let prefix = format!("{}.", id.uuid_string());
    let number = |name: &String| name.strip_prefix(&prefix)?.strip_suffix(".del")?.parse().ok();
    let present: Vec<u64> = names.iter().filter_map(number).collect();
    let committed = meta.map(SegmentMeta::delete_opstamp);
    let chosen = match (committed, present.iter().max()) {
        (Some(None), _) | (None, None) => return Deletes::None,
        (Some(Some(number)), _) if present.contains(&number) => number,
        (_, Some(&newest)) => newest,
        (_, None) => return Deletes::Lost,
    };
    let (name, directory) = (format!("{prefix}{chosen}.del"), index.directory());
    let read = || {
        directory.validate_checksum(Path::new(&name)).ok()?.then_some(())?;
        directory.open_read(Path::new(&name)).ok()?.read_bytes().ok()
    };
    read().map_or(Deletes::Lost, |bytes| Deletes::Known(AliveBitSet::open(bytes)))
}

/// Everything in a store that has the shape of a record, in order.
fn carve(store: &[u8]) -> Vec<Carved> {
    let (mut found, mut start) = (Vec::new(), 0);
    while start < store.len() {
        interrupt::check_sometimes(start);
        let Some((record, length)) = Record::at_start_of(&store[start..]) else {
            start += 1;
            continue;
        };
        let Record { key, ordinal, blocks, header, rank, .. } = record;
        let bytes = start..start + length;
        let is_sound = Record::decode(&store[bytes.clone()]).is_some();
        // A damaged record's length may be wrong.
        start = if is_sound { bytes.end } else { start + 1 };
        found.push(Carved {
            bytes,
            key,
            ordinal,
            blocks,
            lost: Lost { header: header.into(), rank: Some(rank) },
            is_sound,
        });
    }
    found
}

fn first_records(carved: &[Carved]) -> Vec<Listed> {
    let firsts = carved.iter().filter(|record| record.ordinal == 0);
    firsts.map(|r| Listed { key: r.key, blocks: r.blocks, lost: r.lost.clone() }).collect()
}
