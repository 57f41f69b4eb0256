//! Each takes one entry or paragraph, which is too short to be worth releasing the GIL.

use copytrail_core::reference;
use pyo3::prelude::*;

use crate::run::here;

#[pyfunction]
pub fn entry_end(text: &str) -> PyResult<usize> {
    here(|| Ok(reference::entry_end(text)))
}

#[pyfunction]
pub fn is_published(text: &str) -> PyResult<bool> {
    here(|| Ok(reference::is_published(text)))
}

#[pyfunction]
pub fn is_mostly_details(text: &str) -> PyResult<bool> {
    here(|| Ok(reference::is_mostly_details(text)))
}

#[pyfunction]
pub fn is_bibliographic(text: &str) -> PyResult<bool> {
    here(|| Ok(reference::is_bibliographic(text)))
}
