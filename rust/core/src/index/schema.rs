//! The Tantivy fields. One Tantivy document is one block, and a document's blocks are consecutive.

use tantivy::IndexSettings;
use tantivy::schema::{BytesOptions, Field, Schema};
use tantivy::store::Compressor;

use super::fingerprints::BITS;
use super::record::Key;

pub const TAGS: Field = Field::from_field_id(0);

/// The tag on all of a document's blocks.
pub fn key_tag(key: &Key) -> Vec<u8> {
    [[0].as_slice(), key].concat()
}

/// A fingerprint's high bits choose a field and its low 16 are the term. Fields can be sorted and
/// written in parallel, and a two-byte term is quick to look up.
pub const FINGERPRINT_FIELDS: usize = 1 << (BITS - 16);

pub fn fingerprint_field(number: usize) -> Field {
    Field::from_field_id(TAGS.field_id() + 1 + number as u32)
}

pub fn schema() -> Schema {
    let indexed = || BytesOptions::default().set_indexed();
    let mut schema = Schema::builder();
    schema.add_bytes_field("tags", indexed());
    for number in 0..FINGERPRINT_FIELDS {
        schema.add_bytes_field(&format!("fingerprints{number}"), indexed());
    }
    schema.build()
}

/// The store holds our own records, which arrive compressed.
pub fn settings() -> IndexSettings {
    IndexSettings {
        docstore_compression: Compressor::None,
        docstore_compress_dedicated_thread: false,
        docstore_blocksize: 1024,
        ..IndexSettings::default()
    }
}
