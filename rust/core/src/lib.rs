//! The core of copytrail. `text` and `storage` depend on nothing; the others build on them.

pub mod align;
mod error;
pub mod index;
pub mod interrupt;
pub mod meaning;
pub mod measure;
pub mod page;
pub mod reference;
pub mod storage;
pub mod text;

pub use error::{Error, Result};
