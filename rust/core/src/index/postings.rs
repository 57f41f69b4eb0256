//! Writes a segment's inverted index. Fingerprints are small integers, so a counting sort replaces
//! Tantivy's hash table of terms, and each field is written on its own core.

use crate::interrupt;
use std::io::{self, Write};

use rayon::prelude::*;
use tantivy::directory::CompositeWrite;
use tantivy::index::SegmentComponent;
use tantivy::postings::FieldSerializer;
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{DocId, Segment};
use tantivy_common::CountingWriter;

use super::schema::{FINGERPRINT_FIELDS, TAGS, fingerprint_field};

/// Block numbers share 32 bits with a 16-bit term.
pub const MOST_BLOCKS: usize = 1 << 16;

pub struct Postings {
    /// For each field, term << 16 | block.
    fingerprints: Vec<Vec<u32>>,
    tags: Vec<(Vec<u8>, DocId)>,
}

struct EncodedField {
    field: Field,
    terms: Vec<u8>,
    postings: Vec<u8>,
}

impl Postings {
    pub fn new() -> Self {
        Self { fingerprints: vec![Vec::new(); FINGERPRINT_FIELDS], tags: Vec::new() }
    }

    pub fn add_fingerprints(&mut self, block: DocId, values: &[u32]) {
        for &value in values {
            self.fingerprints[value as usize >> 16].push(value << 16 | block);
        }
    }

    pub fn add_tag(&mut self, block: DocId, tag: Vec<u8>) {
        self.tags.push((tag, block));
    }

    pub fn write(mut self, segment: &Segment) -> tantivy::Result<()> {
        self.tags.par_sort_unstable();
        let (tags, fingerprints) = rayon::join(
            || encode(TAGS, self.tags.iter().map(|(tag, block)| (tag, *block))),
            || {
                let fields = self.fingerprints.into_par_iter().enumerate();
                let encoded = fields.map(|(number, entries)| {
                    let split = |entry: u32| (((entry >> 16) as u16).to_be_bytes(), entry & 0xFFFF);
                    encode(fingerprint_field(number), by_term(entries).into_iter().map(split))
                });
                encoded.collect::<io::Result<Vec<_>>>()
            },
        );
        let fields: Vec<EncodedField> = [tags?].into_iter().chain(fingerprints?).collect();
        let write = |component, part: fn(&EncodedField) -> &[u8]| -> tantivy::Result<()> {
            let mut file = CompositeWrite::wrap(segment.open_write(component)?);
            fields
                .iter()
                .try_for_each(|encoded| file.for_field(encoded.field).write_all(part(encoded)))?;
            Ok(file.close()?)
        };
        let (terms, postings) = rayon::join(
            || write(SegmentComponent::Terms, |encoded| &encoded.terms),
            || write(SegmentComponent::Postings, |encoded| &encoded.postings),
        );
        terms.and(postings)?;
        let positions = CompositeWrite::wrap(segment.open_write(SegmentComponent::Positions)?);
        Ok(with_empty_fields(positions).close()?)
    }
}

/// Tantivy expects a positions entry for every indexed field, though ours have none.
fn with_empty_fields(mut positions: CompositeWrite) -> CompositeWrite {
    for field in [TAGS].into_iter().chain((0..FINGERPRINT_FIELDS).map(fingerprint_field)) {
        positions.for_field(field);
    }
    positions
}

/// Sorts entries that are already in block order, and drops a block's repeats.
fn by_term(mut entries: Vec<u32>) -> Vec<u32> {
    let mut sorted = vec![0; entries.len()];
    for shift in [16, 24] {
        let digit = |entry: u32| (entry >> shift) as u8 as usize;
        let mut next = [0; 256];
        entries.iter().for_each(|&entry| next[digit(entry)] += 1);
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for &entry in &entries {
            sorted[next[digit(entry)]] = entry;
            next[digit(entry)] += 1;
        }
        std::mem::swap(&mut entries, &mut sorted);
    }
    entries.dedup();
    entries
}

fn encode<T: AsRef<[u8]> + PartialEq>(
    field: Field,
    sorted: impl ExactSizeIterator<Item = (T, DocId)>,
) -> io::Result<EncodedField> {
    interrupt::check();
    let [mut terms, mut postings, mut positions] = [(); 3].map(|()| CountingWriter::wrap(vec![]));
    let mut serializer = FieldSerializer::create(
        IndexRecordOption::Basic,
        sorted.len() as u64,
        &mut terms,
        &mut postings,
        &mut positions,
        None,
    )?;
    let mut current = None;
    for (term, block) in sorted {
        if current.as_ref() != Some(&term) {
            serializer.close_term()?;
            serializer.new_term_without_freq(term.as_ref())?;
            current = Some(term);
        }
        serializer.write_doc(block, 0, &[]);
    }
    serializer.close()?;
    Ok(EncodedField { field, terms: terms.finish(), postings: postings.finish() })
}
