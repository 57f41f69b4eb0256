//! Files, on disk or in memory. Every change to an archive's files goes through here, in the calling
//! thread, so that nothing is written or deleted behind a caller's back.

mod access;
pub mod disk;
pub mod faults;
mod file_set;
mod lock;
mod mapping;
mod pages;

pub use access::Access;
pub use file_set::FileSet;
pub use lock::FileLock;
pub use pages::{CheckedPages, PageWriter};
