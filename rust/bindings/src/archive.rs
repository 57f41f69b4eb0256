use std::path::PathBuf;

use copytrail_core::index::{self, NewDocument};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

use crate::run::{here, on_text, parallel};

#[pyfunction]
pub fn create_archive(py: Python<'_>, folder: PathBuf, shards: usize) -> PyResult<()> {
    parallel(py, || index::Store::create(&folder, shards))
}

#[pyfunction]
pub fn shard_folders(folder: PathBuf) -> PyResult<Vec<PathBuf>> {
    here(|| index::Store::shards(&folder))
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
    fn new(folder: Option<PathBuf>) -> PyResult<Self> {
        here(|| folder.map(index::Store::Folder).map_or_else(index::Store::in_memory, Ok).map(Self))
    }

    fn is_current(&self, snapshot: &Snapshot) -> PyResult<bool> {
        here(|| Ok(self.0.stamp()? == snapshot.0.stamp))
    }

    fn snapshot(&self, py: Python<'_>) -> PyResult<Snapshot> {
        parallel(py, || self.0.snapshot().map(Snapshot))
    }

    fn documents(&self, py: Python<'_>) -> PyResult<Vec<Stored>> {
        parallel(py, || self.0.documents().map(wrapped))
    }

    fn faults(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        parallel(py, || Ok(self.0.faults()?.iter().map(ToString::to_string).collect()))
    }

    fn writer(&self, py: Python<'_>) -> PyResult<Writer> {
        parallel(py, || self.0.writer().map(Writer::from))
    }

    fn rebuilder(&self, py: Python<'_>) -> PyResult<Writer> {
        parallel(py, || self.0.rebuilder().map(Writer::from))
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

    fn count(&self, tag: &[u8]) -> PyResult<usize> {
        here(|| self.0.count(tag))
    }

    fn find(&self, tag: &[u8]) -> PyResult<Vec<Stored>> {
        here(|| self.0.find(tag).map(wrapped))
    }

    fn documents(&self, py: Python<'_>) -> PyResult<Vec<Stored>> {
        parallel(py, || self.0.documents().map(wrapped))
    }
}

#[pyclass(frozen, module = "copytrail._native")]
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

type DocumentRow = (PyBackedStr, PyBackedBytes, Vec<PyBackedBytes>, u64);

#[pyclass(module = "copytrail._native")]
pub struct Writer {
    open: Option<index::Writer>,
    process: u32,
}

impl From<index::Writer> for Writer {
    fn from(writer: index::Writer) -> Self {
        Self { open: Some(writer), process: std::process::id() }
    }
}

impl Writer {
    fn writer(&mut self) -> PyResult<&mut index::Writer> {
        let ours = self.open.as_mut().filter(|_| self.process == std::process::id());
        ours.ok_or_else(|| PyValueError::new_err("the writer is closed"))
    }
}

#[pymethods]
impl Writer {
    fn add(&mut self, py: Python<'_>, documents: Vec<DocumentRow>) -> PyResult<()> {
        let documents: Vec<_> = (documents.iter())
            .map(|(text, header, tags, rank)| {
                let tags = tags.iter().map(|tag| tag.to_vec()).collect();
                NewDocument { text, header, tags, rank: *rank }
            })
            .collect();
        let writer = self.writer()?;
        parallel(py, || writer.add(&documents))
    }

    fn delete(&mut self, document: &Stored, erase: bool) -> PyResult<()> {
        self.writer().map(|writer| writer.delete(&document.0, erase))
    }

    fn commit(&mut self, py: Python<'_>) -> PyResult<()> {
        let writer = self.writer()?;
        parallel(py, || writer.commit())
    }

    fn tidy(&mut self, py: Python<'_>) -> PyResult<()> {
        let writer = self.writer()?;
        parallel(py, || writer.tidy())
    }

    fn publish(&mut self, py: Python<'_>) -> PyResult<()> {
        let writer = self.writer()?;
        parallel(py, || writer.publish())
    }

    /// Drops what was not committed, and frees the lock.
    fn close(&mut self) {
        let writer = self.open.take();
        // In a forked child, dropping would wait for threads that only the parent has.
        if self.process != std::process::id() {
            std::mem::forget(writer);
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.close();
    }
}
