//! The fingerprints of a format 1 segment: their high 22 bits, as terms in 64 fields of Tantivy's.

use std::sync::Arc;

use rayon::prelude::*;
use tantivy::postings::TermInfo;
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{DocId, DocSet, InvertedIndexReader, SegmentReader, TERMINATED};

use super::fingerprints;
use crate::Result;

pub const BITS: u32 = 22;
pub const FIELDS: u32 = 1 << (BITS - 16);

pub struct PrintFields(Vec<Arc<InvertedIndexReader>>);

impl PrintFields {
    pub fn open(reader: &SegmentReader) -> Result<Self> {
        let field = |number| reader.inverted_index(Field::from_field_id(number));
        Ok(Self((1..=FIELDS).into_par_iter().map(field).collect::<tantivy::Result<_>>()?))
    }

    fn term(&self, value: u32) -> Result<Option<(&InvertedIndexReader, TermInfo)>> {
        let narrow = value >> (fingerprints::BITS - BITS);
        let field = &*self.0[narrow as usize >> 16];
        Ok(field.terms().get((narrow as u16).to_be_bytes())?.map(|term| (field, term)))
    }

    pub fn count(&self, value: u32) -> Result<u32> {
        Ok(self.term(value)?.map_or(0, |(_, term)| term.doc_freq))
    }

    pub fn read(&self, value: u32, mut visit: impl FnMut(DocId)) -> Result<()> {
        if let Some((field, term)) = self.term(value)? {
            let mut blocks = field.read_postings_from_terminfo(&term, IndexRecordOption::Basic)?;
            while blocks.doc() != TERMINATED {
                visit(blocks.doc());
                blocks.advance();
            }
        }
        Ok(())
    }
}
