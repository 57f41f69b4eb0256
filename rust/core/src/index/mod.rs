//! The archive: documents cut into blocks, found again by their fingerprints.
//!
//! What a document is called and how versions relate is the caller's business. To this module a
//! document is a text, an opaque header, and tags by which it can be found.

mod background;
mod blocks;
mod candidates;
mod catalogue;
mod commit;
mod crowds;
mod directory;
pub mod fingerprints;
pub mod folder;
mod format_one;
mod integrity;
mod kept_blocks;
mod limit;
mod merging;
mod print_table;
mod query;
mod record;
mod retrieve;
mod salvage;
mod schema;
mod screening;
mod segment_builder;
mod sketches;
mod snapshot;
mod store;
mod stored;
mod tags;
mod writer;

pub use background::{Background, Phrase};
pub use blocks::NewDocument;
pub use candidates::{ArchiveTotals, Retrieval, SearchOptions, candidates, count};
pub use crowds::{CLOSEST, CROWD};
pub use kept_blocks::KeptBlocks;
pub use limit::{IsLeftOut, RankedHit, cutoffs};
pub use query::Counts;
pub use salvage::{Lost, Salvage};
pub use screening::Candidate;
pub use sketches::{NEAREST, Near, nearest, ranked};
pub use snapshot::Snapshot;
pub use store::Store;
pub use stored::Stored;
pub use writer::Writer;
