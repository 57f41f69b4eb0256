//! Writes a segment's tags, which are its only field in Tantivy's inverted index.

use std::io::Write;

use rayon::prelude::*;
use tantivy::directory::CompositeWrite;
use tantivy::index::SegmentComponent;
use tantivy::postings::FieldSerializer;
use tantivy::schema::IndexRecordOption;
use tantivy::{DocId, Segment};
use tantivy_common::CountingWriter;

use super::schema::TAGS;

pub fn write(mut tags: Vec<(Vec<u8>, DocId)>, segment: &Segment) -> tantivy::Result<()> {
    tags.par_sort_unstable();
    let [mut terms, mut postings, mut positions] = [(); 3].map(|()| CountingWriter::wrap(vec![]));
    let mut serializer = FieldSerializer::create(
        IndexRecordOption::Basic,
        tags.len() as u64,
        &mut terms,
        &mut postings,
        &mut positions,
        None,
    )?;
    for same in tags.chunk_by(|x, y| x.0 == y.0) {
        serializer.new_term_without_freq(&same[0].0)?;
        same.iter().for_each(|&(_, block)| serializer.write_doc(block, 0, &[]));
        serializer.close_term()?;
    }
    serializer.close()?;
    for (component, bytes) in [
        (SegmentComponent::Terms, terms),
        (SegmentComponent::Postings, postings),
        (SegmentComponent::Positions, positions),
    ] {
        let mut file = CompositeWrite::wrap(segment.open_write(component)?);
        file.for_field(TAGS).write_all(&bytes.finish())?;
        file.close()?;
    }
    Ok(())
}
