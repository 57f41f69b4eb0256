//! The archive: documents cut into blocks, found again by their fingerprints.
//!
//! What a document is called and how versions relate is the caller's business. To this module a
//! document is a text, an opaque header, and tags by which it can be found.

mod background;
mod blocks;
mod candidates;
mod catalogue;
mod commit;
mod directory;
pub mod fingerprints;
pub mod folder;
mod integrity;
mod limit;
mod postings;
mod record;
mod retrieve;
mod salvage;
mod schema;
mod segment_builder;
mod snapshot;
mod store;
mod stored;
mod writer;

pub use background::Background;
pub use blocks::NewDocument;
pub use candidates::{Candidate, Effort, Retrieval, Whole, candidates, count};
pub use limit::{IsLeftOut, MOST_PER_REGION, Standing, cutoffs};
pub use retrieve::Counts;
pub use salvage::{Lost, Salvage};
pub use snapshot::Snapshot;
pub use store::Store;
pub use stored::Stored;
pub use writer::Writer;
