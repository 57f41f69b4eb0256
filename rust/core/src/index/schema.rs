//! The Tantivy fields. One Tantivy document is one block, and a document's blocks are consecutive.

use tantivy::IndexSettings;
use tantivy::schema::{BytesOptions, Field, Schema};
use tantivy::store::Compressor;

use super::format_one;
use crate::text::Analysis;

pub const TAGS: Field = Field::from_field_id(0);

pub fn schema(analysis: Analysis) -> Schema {
    let indexed = || BytesOptions::default().set_indexed();
    let mut schema = Schema::builder();
    schema.add_bytes_field("tags", indexed());
    if analysis == Analysis::First {
        for number in 0..format_one::FIELDS {
            schema.add_bytes_field(&format!("fingerprints{number}"), indexed());
        }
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
