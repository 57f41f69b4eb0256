//! The core of copytrail. `text` depends on nothing; the other modules build on it.

pub mod align;
mod error;
pub mod index;
pub mod interrupt;
pub mod measure;
pub mod text;

pub use error::{Error, Result};
