//! One segment in the making: text streams to disk, and fingerprints wait in memory.

use tantivy::directory::TerminatingWrite;
use tantivy::fastfield::FastFieldsWriter;
use tantivy::fieldnorm::FieldNormsSerializer;
use tantivy::index::SegmentComponent;
use tantivy::store::StoreWriter;
use tantivy::{DocId, Segment};

use super::blocks::{Block, Prepared};
use super::catalogue::Catalogue;
use super::merging::FULL_SEGMENT_BYTES;
use super::print_table::TableBuilder;
use super::record::Record;
use super::sketches::SketchBuilder;
use super::{schema, tags};
use crate::Result;
use crate::storage::FileSet;

/// About what a document adds to a segment's files, erring on the high side.
fn bytes_of(document: &Prepared) -> u64 {
    let block = |block: &Block| 60 + block.compressed.len() + 3 * block.fingerprints.len();
    let tags = document.tags.iter().map(|tag| tag.len() + 16).sum::<usize>();
    let own = 2 * document.header.len() + tags + document.sketches.len();
    (own + document.blocks.iter().map(block).sum::<usize>()) as u64
}

pub struct SegmentBuilder {
    segment: Segment,
    store: StoreWriter,
    table: TableBuilder,
    sketches: Option<SketchBuilder>,
    tags: Vec<(Vec<u8>, DocId)>,
    catalogue: Catalogue,
    blocks: DocId,
    bytes: u64,
    /// Of the last document.
    first_tag: Option<Vec<u8>>,
}

impl SegmentBuilder {
    pub fn new(segment: Segment, has_sketches: bool) -> tantivy::Result<Self> {
        let settings = schema::settings();
        let store = StoreWriter::new(
            segment.open_write(SegmentComponent::Store)?,
            settings.docstore_compression,
            settings.docstore_blocksize,
            settings.docstore_compress_dedicated_thread,
        )?;
        let (table, (tags, catalogue, first_tag)) = (TableBuilder::new(), Default::default());
        let sketches = has_sketches.then(SketchBuilder::default);
        Ok(Self {
            segment,
            store,
            table,
            sketches,
            tags,
            catalogue,
            blocks: 0,
            bytes: 0,
            first_tag,
        })
    }

    pub fn has_room_for(&self, document: &Prepared) -> bool {
        self.bytes + bytes_of(document) <= FULL_SEGMENT_BYTES
            || document.tags.first() == self.first_tag.as_ref()
    }

    pub fn add(&mut self, document: Prepared) -> tantivy::Result<()> {
        // No key is ever used twice, so records of two copies of a document can't be mixed up.
        let segment_id = u128::from_str_radix(&self.segment.id().uuid_string(), 16).unwrap_or(0);
        let key = (segment_id ^ u128::from(self.blocks)).to_be_bytes();
        self.bytes += bytes_of(&document);
        self.first_tag = document.tags.first().cloned();
        if let Some(sketches) = &mut self.sketches {
            sketches.add(self.blocks, document.sketches.as_chunks().0.iter().copied());
        }
        self.tags.extend(document.tags.into_iter().map(|tag| (tag, self.blocks)));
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
            block.fingerprints.iter().for_each(|&value| self.table.add(value, self.blocks));
            self.blocks += 1;
        }
        Ok(())
    }

    pub fn finish(self, file_set: &FileSet) -> Result<Segment> {
        let Self { segment, store, table, sketches, tags, catalogue, blocks, .. } = self;
        let close_others = || -> tantivy::Result<()> {
            store.close()?;
            tags::write(tags, &segment)?;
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
        let (written, closed) =
            rayon::join(|| table.write(segment.id(), blocks, file_set), close_others);
        written?;
        closed?;
        sketches.map_or(Ok(()), |sketches| sketches.write(segment.id(), file_set))?;
        catalogue.write(segment.id(), file_set)?;
        Ok(segment.with_max_doc(blocks))
    }
}
