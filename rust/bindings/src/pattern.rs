//! A regular expression that finds its rare places in a long text far sooner than Python's does.

use std::sync::OnceLock;

use copytrail_core::text::CharOffsets;
use pyo3::prelude::*;
use regex::Regex;

use crate::run::here;

#[pyclass(frozen, module = "copytrail._native")]
pub struct Pattern {
    source: String,
    /// On first use, so that an import costs nothing.
    compiled: OnceLock<Regex>,
}

#[pymethods]
impl Pattern {
    #[new]
    fn new(source: String) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    fn starts(&self, text: &str) -> PyResult<Vec<usize>> {
        here(|| {
            let regex = self.compiled.get_or_init(|| Regex::new(&self.source).expect("our own"));
            let offsets = CharOffsets::new(text);
            Ok(regex.find_iter(text).map(|found| offsets.of_byte(text, found.start())).collect())
        })
    }
}
