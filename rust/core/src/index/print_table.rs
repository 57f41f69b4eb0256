//! A segment's fingerprints: which blocks hold each.
//!
//! Fingerprints are evenly spread, so their high bits give the place of their bucket directly. A
//! lookup then costs two reads of memory, and an archive can be many small segments.

use std::borrow::Cow;
use std::hint::select_unpredictable;
use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;
use tantivy::directory::TerminatingWrite;
use tantivy::index::SegmentId;
use tantivy::{DocId, HasLen};
use tantivy_bitpacker::{BitPacker, BitUnpacker, compute_num_bits};

use super::fingerprints::BITS;
use super::integrity;
use crate::storage::{CheckedPages, FileSet, PageWriter};
use crate::{Result, interrupt};

/// Fewer make the list of buckets long, and more make a search within one slow.
const ENTRIES_PER_BUCKET: usize = 16;
/// Entries wait in this many lists, each small enough to be sorted in the cache.
const PARTS: usize = 256;
const HEADER_BYTES: usize = 4;

pub fn name(segment: SegmentId) -> String {
    format!("{}.prints", segment.uuid_string())
}

pub struct TableBuilder {
    /// Each entry is fingerprint << 32 | block.
    parts: Vec<Vec<u64>>,
}

impl TableBuilder {
    pub fn new() -> Self {
        Self { parts: vec![Vec::new(); PARTS] }
    }

    pub fn add(&mut self, value: u32, block: DocId) {
        let part = value as usize >> (BITS - PARTS.ilog2());
        self.parts[part].push(u64::from(value) << 32 | u64::from(block));
    }

    pub fn write(mut self, segment: SegmentId, blocks: DocId, file_set: &FileSet) -> Result<()> {
        self.parts.par_iter_mut().with_min_len(16).for_each(|part| {
            interrupt::check();
            part.sort_unstable();
            part.dedup();
        });
        let count: usize = self.parts.iter().map(Vec::len).sum();
        let low_bits = (BITS - (count / ENTRIES_PER_BUCKET).max(1).ilog2()) as u8;
        let block_bits = compute_num_bits(u64::from(blocks - 1));
        let mut starts = vec![0u32; (1 << (BITS - u32::from(low_bits))) + 1];
        let (mut packed, mut packer) = (Vec::with_capacity(3 * count), BitPacker::new());
        for &entry in self.parts.iter().flatten() {
            let (value, block) = (entry >> 32, u64::from(entry as u32));
            starts[(value >> low_bits) as usize + 1] += 1;
            let low = value & ((1 << low_bits) - 1);
            packer.write(low << block_bits | block, low_bits + block_bits, &mut packed)?;
        }
        packer.close(&mut packed)?;
        let mut head = vec![low_bits, block_bits, 0, 0];
        starts.iter().fold(0, |before, count| {
            head.extend((before + count).to_le_bytes());
            before + count
        });
        let mut file = PageWriter::new(file_set.create(&name(segment))?);
        // The padding lets the last entry be read as eight bytes.
        [&head[..], &packed, &[0; 8]].iter().try_for_each(|bytes| file.write_all(bytes))?;
        Ok(file.terminate()?)
    }
}

pub struct PrintTable {
    file: CheckedPages,
    low_bits: u32,
    block_bits: u32,
    unpacker: BitUnpacker,
    entries_start: usize,
}

impl PrintTable {
    pub fn open(segment: SegmentId, file_set: &FileSet) -> Result<Self> {
        let file = integrity::open_own(&name(segment), file_set)?;
        let header = file.bytes(0..HEADER_BYTES)?;
        let (low_bits, block_bits) = (u32::from(header[0]), u32::from(header[1]));
        Ok(Self {
            low_bits,
            block_bits,
            unpacker: BitUnpacker::new((low_bits + block_bits) as u8),
            entries_start: HEADER_BYTES + 4 * ((1 << (BITS - low_bits)) + 1),
            file,
        })
    }

    pub fn verify(&self) -> Result<()> {
        Ok(self.file.bytes(0..self.file.len()).map(drop)?)
    }

    /// The entries of each fingerprint. Its time goes into waiting for memory, so each step is
    /// taken for many fingerprints before the next, and their waits overlap.
    pub fn find(&self, values: &[u32]) -> io::Result<Vec<Range<u32>>> {
        let mut found = Vec::with_capacity(values.len());
        for values in values.chunks(256) {
            interrupt::check();
            let first = found.len();
            for value in values {
                found.push(self.bucket(value >> self.low_bits)?);
            }
            let buckets = &mut found[first..];
            self.preload(buckets.iter());
            let bytes = buckets.iter().map(|bucket| self.entries(bucket));
            let bytes = bytes.collect::<io::Result<Vec<_>>>()?;
            let order = |number: usize, at: u32| {
                let (bytes, skipped) = &bytes[number];
                let low = (self.unpacker.get(at - skipped, bytes) >> self.block_bits) as u32;
                low.cmp(&(values[number] & ((1 << self.low_bits) - 1)))
            };
            let starts = first_where(buckets, |number, at| order(number, at).is_ge());
            for (number, (bucket, start)) in buckets.iter_mut().zip(starts).enumerate() {
                let is_there = start < bucket.end && order(number, start).is_eq();
                *bucket = start..if is_there { bucket.end } else { start };
            }
            let ends = first_where(buckets, |number, at| order(number, at).is_gt());
            buckets.iter_mut().zip(ends).for_each(|(bucket, end)| bucket.end = end);
        }
        Ok(found)
    }

    pub fn preload<'a>(&self, entries: impl Iterator<Item = &'a Range<u32>>) {
        for entries in entries.filter(|entries| !entries.is_empty()) {
            self.file.preload(self.byte_of(entries.start));
            self.file.preload(self.byte_of(entries.end));
        }
    }

    #[inline]
    pub fn read(&self, entries: Range<u32>, mut visit: impl FnMut(DocId)) -> io::Result<()> {
        let mask = (1 << self.block_bits) - 1;
        let (bytes, skipped) = self.entries(&entries)?;
        entries.for_each(|at| visit((self.unpacker.get(at - skipped, &bytes) & mask) as DocId));
        Ok(())
    }

    /// Every fingerprint with each of its blocks.
    pub fn each(&self, mut visit: impl FnMut(u32, DocId)) -> io::Result<()> {
        for high in 0..1 << (BITS - self.low_bits) {
            interrupt::check_sometimes(high as usize);
            let bucket = self.bucket(high)?;
            let (bytes, skipped) = self.entries(&bucket)?;
            for entry in bucket.map(|at| self.unpacker.get(at - skipped, &bytes)) {
                let block = entry & ((1 << self.block_bits) - 1);
                visit(high << self.low_bits | (entry >> self.block_bits) as u32, block as DocId);
            }
        }
        Ok(())
    }

    #[inline]
    fn bucket(&self, high: u32) -> io::Result<Range<u32>> {
        let at = HEADER_BYTES + 4 * high as usize;
        let bytes = self.file.bytes(at..at + 8)?;
        let (starts, _) = bytes.as_chunks();
        Ok(u32::from_le_bytes(starts[0])..u32::from_le_bytes(starts[1]))
    }

    #[inline]
    fn byte_of(&self, entry: u32) -> usize {
        self.entries_start + entry as usize * usize::from(self.unpacker.bit_width()) / 8
    }

    /// Bytes that hold some entries, and the entry that they start with. Every eighth starts a byte.
    #[inline]
    fn entries(&self, entries: &Range<u32>) -> io::Result<(Cow<'_, [u8]>, u32)> {
        let skipped = entries.start & !7;
        Ok((self.file.bytes(self.byte_of(skipped)..self.byte_of(entries.end) + 8)?, skipped))
    }
}

/// A binary search in each range, all in step.
fn first_where(ranges: &[Range<u32>], holds: impl Fn(usize, u32) -> bool) -> Vec<u32> {
    let mut starts: Vec<u32> = ranges.iter().map(|range| range.start).collect();
    let mut open: Vec<(usize, u32)> = ranges.iter().map(|r| r.end - r.start).enumerate().collect();
    open.retain(|&(_, left)| left > 0);
    while !open.is_empty() {
        let mut kept = 0;
        for place in 0..open.len() {
            let (number, left) = open[place];
            let (start, step) = (starts[number], left - left / 2);
            starts[number] =
                select_unpredictable(holds(number, start + step - 1), start, start + step);
            open[kept] = (number, left / 2);
            kept += usize::from(left > 1);
        }
        open.truncate(kept);
    }
    starts
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::sync::Arc;

    use super::*;

    #[test]
    fn agrees_with_a_sorted_set() {
        let mut random = fastrand::Rng::with_seed(2);
        for (blocks, count) in [(1, 0), (1, 9), (2, 33), (64, 3000), (65, 3000), (70_000, 40_000)] {
            let edges = [0, 1, (1 << BITS) - 1];
            let mut values: Vec<u32> = (0..count / 3).map(|_| random.u32(..1 << BITS)).collect();
            values.extend(edges);
            let (mut builder, mut expected) = (TableBuilder::new(), BTreeSet::new());
            for _ in 0..count {
                let among = random.usize(1..=values.len());
                let (value, block) = (values[values.len() - among], random.u32(..blocks));
                builder.add(value, block);
                expected.insert((value, block));
            }
            let (segment, file_set) =
                (SegmentId::generate_random(), FileSet::Memory(Arc::default()));
            builder.write(segment, blocks, &file_set).unwrap();
            let (table, mut every) = (PrintTable::open(segment, &file_set).unwrap(), Vec::new());
            table.each(|value, block| every.push((value, block))).unwrap();
            assert!(every.iter().eq(&expected));
            values.extend(values.clone().iter().map(|value| value ^ 1));
            for (&value, entries) in values.iter().zip(table.find(&values).unwrap()) {
                let mut found = Vec::new();
                table.read(entries, |block| found.push((value, block))).unwrap();
                assert!(found.iter().eq(expected.range((value, 0)..=(value, DocId::MAX))));
            }
        }
    }
}
