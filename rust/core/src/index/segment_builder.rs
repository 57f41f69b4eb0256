//! One segment in the making: text streams to disk, and postings wait in memory.

use tantivy::directory::TerminatingWrite;
use tantivy::fastfield::FastFieldsWriter;
use tantivy::fieldnorm::FieldNormsSerializer;
use tantivy::index::SegmentComponent;
use tantivy::store::StoreWriter;
use tantivy::{DocId, Segment};

use super::blocks::Prepared;
use super::catalogue::Catalogue;
use super::postings::{MOST_BLOCKS, Postings};
use super::record::Record;
use super::schema;
use crate::Result;
use crate::storage::Medium;

/// Bounds the memory that postings take: 4 bytes each, about one for every 10 bytes of text.
const MOST_FINGERPRINTS: usize = 24_000_000;

pub struct SegmentBuilder {
    segment: Segment,
    store: StoreWriter,
    postings: Postings,
    catalogue: Catalogue,
    blocks: DocId,
    fingerprints: usize,
}

impl SegmentBuilder {
    pub fn new(segment: Segment) -> tantivy::Result<Self> {
        let settings = schema::settings();
        let store = StoreWriter::new(
            segment.open_write(SegmentComponent::Store)?,
            settings.docstore_compression,
            settings.docstore_blocksize,
            settings.docstore_compress_dedicated_thread,
        )?;
        let (postings, catalogue) = (Postings::new(), Catalogue::default());
        Ok(Self { segment, store, postings, catalogue, blocks: 0, fingerprints: 0 })
    }

    pub fn has_room_for(&self, document: &Prepared) -> bool {
        self.blocks as usize + document.blocks.len() <= MOST_BLOCKS
            && self.fingerprints < MOST_FINGERPRINTS
    }

    pub fn add(&mut self, document: Prepared) -> tantivy::Result<()> {
        // No key is ever used twice, so records of two copies of a document can't be mixed up.
        let segment_id = u128::from_str_radix(&self.segment.id().uuid_string(), 16).unwrap_or(0);
        let key = (segment_id ^ u128::from(self.blocks)).to_be_bytes();
        for tag in document.tags {
            self.postings.add_tag(self.blocks, tag);
        }
        for (ordinal, block) in (0..).zip(&document.blocks) {
            let record = Record {
                ordinal,
                blocks: document.blocks.len() as u32,
                owned: block.owned as u32,
                rank: block.rank,
                key,
                header: if ordinal == 0 { document.header } else { &[] },
                compressed: &block.compressed,
            };
            self.store.store_bytes(&record.encode())?;
            self.catalogue.push(&record);
            self.postings.add_tag(self.blocks, schema::key_tag(&key));
            self.postings.add_fingerprints(self.blocks, &block.fingerprints);
            self.fingerprints += block.fingerprints.len();
            self.blocks += 1;
        }
        Ok(())
    }

    pub fn finish(self, medium: &Medium) -> Result<Segment> {
        let Self { segment, store, postings, catalogue, blocks, .. } = self;
        let close_others = || -> tantivy::Result<()> {
            store.close()?;
            // Tantivy opens these two files even when no field uses them.
            let norms = segment.open_write(SegmentComponent::FieldNorms)?;
            FieldNormsSerializer::from_write(norms)?.close()?;
            let mut fast = segment.open_write(SegmentComponent::FastFields)?;
            FastFieldsWriter::from_schema_and_tokenizer_manager(
                &segment.schema(),
                Default::default(),
            )?
            .serialize(&mut fast, None)?;
            Ok(fast.terminate()?)
        };
        let (written, closed) = rayon::join(|| postings.write(&segment), close_others);
        written.and(closed)?;
        catalogue.write(segment.id(), medium)?;
        Ok(segment.with_max_doc(blocks))
    }
}
