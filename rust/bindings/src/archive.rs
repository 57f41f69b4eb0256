//! Stores and what is read from them.

use std::path::PathBuf;

use copytrail_core::index::{self, folder};
use copytrail_core::text::Analysis;
use pyo3::prelude::*;

use crate::run::{here, on_text, parallel};
use crate::writer::Writer;

#[pyfunction]
#[pyo3(signature = (folder, *, damaged))]
pub fn shard_folders(folder: PathBuf, damaged: bool) -> PyResult<Vec<PathBuf>> {
    here(|| if damaged { folder::shards_that_should_be(&folder) } else { folder::shards(&folder) })
}

fn wrapped(documents: Vec<index::Stored>) -> Vec<Stored> {
    documents.into_iter().map(Stored).collect()
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct Store(index::Store);

#[pymethods]
impl Store {
    /// Without a folder, an empty store in memory.
    #[new]
    #[pyo3(signature = (folder, *, sketches=false))]
    fn new(folder: Option<PathBuf>, sketches: bool) -> PyResult<Self> {
        let in_memory = || index::Store::in_memory(sketches);
        here(|| folder.map(index::Store::Folder).map_or_else(in_memory, Ok).map(Self))
    }

    fn has_sketches(&self) -> PyResult<bool> {
        here(|| self.0.has_sketches())
    }

    fn is_current(&self, snapshot: &Snapshot) -> PyResult<bool> {
        here(|| Ok(self.0.stamp()? == snapshot.0.stamp))
    }

    fn needs_migration(&self) -> PyResult<bool> {
        here(|| Ok(self.0.analysis()? != Analysis::Current))
    }

    fn snapshot(&self, py: Python<'_>) -> PyResult<Snapshot> {
        parallel(py, || self.0.snapshot().map(Snapshot))
    }

    fn documents(&self, py: Python<'_>) -> PyResult<Vec<Stored>> {
        parallel(py, || self.0.documents().map(wrapped))
    }

    fn faults(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        parallel(py, || self.0.faults())
    }

    fn salvage(&self, py: Python<'_>) -> PyResult<Salvage> {
        let index::Salvage { documents, lost, more_may_be_lost, deletes_are_lost } =
            parallel(py, || self.0.salvage())?;
        let lost = lost.into_iter().map(Lost).collect();
        Ok(Salvage { documents: wrapped(documents), lost, more_may_be_lost, deletes_are_lost })
    }

    fn writer(&self, py: Python<'_>) -> PyResult<Writer> {
        parallel(py, || self.0.writer().map(Writer::from))
    }

    #[pyo3(signature = (*, sketches))]
    fn rebuilder(&self, py: Python<'_>, sketches: bool) -> PyResult<Writer> {
        parallel(py, || self.0.rebuilder(sketches).map(Writer::from))
    }
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct Salvage {
    documents: Vec<Stored>,
    lost: Vec<Lost>,
    more_may_be_lost: bool,
    deletes_are_lost: bool,
}

#[pyclass(frozen, module = "copytrail._native")]
#[derive(Clone)]
pub struct Lost(index::Lost);

#[pymethods]
impl Lost {
    #[getter]
    fn header(&self) -> &[u8] {
        &self.0.header
    }

    fn fits(&self, rank: u64) -> bool {
        self.0.fits(rank)
    }
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct Snapshot(pub index::Snapshot);

#[pymethods]
impl Snapshot {
    #[getter]
    fn blocks(&self) -> usize {
        self.0.blocks()
    }

    #[getter]
    fn is_erasure_pending(&self) -> bool {
        self.0.is_erasure_pending
    }

    #[getter]
    fn has_sketches(&self) -> bool {
        self.0.has_sketches
    }

    #[getter]
    fn analysis(&self) -> u32 {
        self.0.analysis as u32
    }

    fn count(&self, tag: &[u8]) -> PyResult<usize> {
        here(|| self.0.count(tag))
    }

    fn find(&self, tag: &[u8]) -> PyResult<Vec<Stored>> {
        here(|| self.0.find(tag).map(wrapped))
    }

    fn has_deleted(&self, tag: &[u8]) -> PyResult<bool> {
        here(|| self.0.has_deleted(tag))
    }

    fn documents(&self, py: Python<'_>) -> PyResult<Vec<Stored>> {
        parallel(py, || self.0.documents().map(wrapped))
    }
}

#[pyclass(frozen, module = "copytrail._native")]
#[derive(Clone)]
pub struct Stored(pub index::Stored);

#[pymethods]
impl Stored {
    #[getter]
    fn header(&self) -> &[u8] {
        &self.0.header
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        on_text(py, 0, || self.0.text())
    }
}
