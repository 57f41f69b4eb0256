use std::path::PathBuf;

use copytrail_core::index::{self, Effort, NewDocument};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

use crate::align::Suspect;
use crate::run::{alone, here, parallel};

#[pyclass(frozen, module = "copytrail._native")]
pub struct Store(index::Store);

#[pymethods]
impl Store {
    #[staticmethod]
    fn create(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        alone(py, || index::Store::create(&folder).map(Self))
    }

    #[staticmethod]
    fn open(folder: PathBuf) -> PyResult<Self> {
        here(|| index::Store::open(&folder).map(Self))
    }

    #[staticmethod]
    fn in_memory() -> PyResult<Self> {
        here(|| index::Store::in_memory().map(Self))
    }

    fn is_current(&self, snapshot: &Snapshot) -> PyResult<bool> {
        here(|| Ok(self.0.stamp()? == snapshot.0.stamp))
    }

    fn snapshot(&self, py: Python<'_>) -> PyResult<Snapshot> {
        alone(py, || self.0.snapshot().map(Snapshot))
    }

    fn writer(&self, py: Python<'_>) -> PyResult<Writer> {
        let writer = alone(py, || self.0.writer())?;
        Ok(Writer { open: Some(writer), process: std::process::id() })
    }
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct Snapshot(index::Snapshot);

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
        here(|| Ok(self.0.find(tag)?.into_iter().map(Stored).collect()))
    }
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct Stored(index::Stored);

#[pymethods]
impl Stored {
    #[getter]
    fn header(&self) -> &[u8] {
        &self.0.header
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        alone(py, || self.0.text())
    }
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct Candidate(pub index::Candidate);

#[pymethods]
impl Candidate {
    #[getter]
    fn stored(&self) -> Stored {
        Stored(self.0.stored.clone())
    }
}

#[pyfunction]
pub fn candidates(
    py: Python<'_>,
    suspect: &Suspect,
    archives: Vec<Py<Snapshot>>,
    all_if_small: bool,
    screen: bool,
) -> PyResult<(Vec<Candidate>, bool)> {
    let archives: Vec<_> = archives.iter().map(|archive| &archive.get().0).collect();
    let effort = Effort { all_if_small, screen };
    let found = parallel(py, || index::candidates(&suspect.0, &archives, effort))?;
    Ok((found.candidates.into_iter().map(Candidate).collect(), found.limited))
}

type DocumentRow = (PyBackedStr, PyBackedBytes, Vec<PyBackedBytes>, u64);

#[pyclass(module = "copytrail._native")]
pub struct Writer {
    open: Option<index::Writer>,
    process: u32,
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

    fn delete(&mut self, document: &Stored) -> PyResult<()> {
        self.writer().map(|writer| writer.delete(&document.0))
    }

    fn commit(&mut self, py: Python<'_>) -> PyResult<()> {
        let writer = self.writer()?;
        parallel(py, || writer.commit())
    }

    fn tidy(&mut self, py: Python<'_>, erase: bool) -> PyResult<()> {
        let writer = self.writer()?;
        alone(py, || writer.tidy(erase))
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
