//! Everything that changes an archive.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use copytrail_core::index::{self, folder};
use copytrail_core::storage::faults;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

use crate::archive::Stored;
use crate::run::{here, parallel};

#[pyfunction]
pub fn create_archive(py: Python<'_>, folder: PathBuf, shards: u64) -> PyResult<()> {
    parallel(py, || folder::create(&folder, shards))
}

#[pyfunction]
pub fn restore_shards(py: Python<'_>, folder: PathBuf, shards: u64) -> PyResult<()> {
    parallel(py, || folder::restore_shards(&folder, shards))
}

#[pyfunction]
pub fn read_journal(folder: PathBuf) -> PyResult<Vec<u8>> {
    here(|| folder::read_journal(&folder))
}

#[pyfunction]
pub fn write_journal(py: Python<'_>, folder: PathBuf, content: &[u8]) -> PyResult<()> {
    parallel(py, || folder::write_journal(&folder, content))
}

#[pyfunction]
pub fn set_fault_hook(hook: Option<Py<PyAny>>) {
    faults::set_hook(hook.map(|hook| -> faults::Hook {
        Arc::new(move |action: &str, path: &Path| {
            Python::attach(|py| hook.call1(py, (action, path)).map(drop).map_err(io::Error::other))
        })
    }));
}

/// What a forked child must neither use nor drop, since that would act on its parent's files.
struct OfThisProcess<T> {
    value: Option<T>,
    process: u32,
}

impl<T> OfThisProcess<T> {
    fn new(value: T) -> Self {
        Self { value: Some(value), process: std::process::id() }
    }

    fn get(&mut self) -> PyResult<&mut T> {
        let ours = self.value.as_mut().filter(|_| self.process == std::process::id());
        ours.ok_or_else(|| PyValueError::new_err("the writer is closed"))
    }

    fn take(&mut self) -> Option<T> {
        if self.process != std::process::id() {
            std::mem::forget(self.value.take());
        }
        self.value.take()
    }
}

impl<T> Drop for OfThisProcess<T> {
    fn drop(&mut self) {
        self.take();
    }
}

#[pyclass(module = "copytrail._native")]
pub struct WriteLock(OfThisProcess<folder::WriteLock>);

#[pymethods]
impl WriteLock {
    #[new]
    fn new(folder: PathBuf) -> PyResult<Self> {
        here(|| folder::WriteLock::take(&folder).map(OfThisProcess::new).map(Self))
    }

    fn close(&mut self) {
        self.0.take();
    }
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct NewDocument {
    text: PyBackedStr,
    header: PyBackedBytes,
    tags: Vec<Vec<u8>>,
    rank: u64,
    sketches: PyBackedBytes,
}

#[pymethods]
impl NewDocument {
    #[new]
    #[pyo3(signature = (*, text, header, tags, rank, sketches))]
    fn new(
        text: PyBackedStr,
        header: PyBackedBytes,
        tags: Vec<Vec<u8>>,
        rank: u64,
        sketches: PyBackedBytes,
    ) -> Self {
        Self { text, header, tags, rank, sketches }
    }
}

#[pyclass(module = "copytrail._native")]
pub struct Writer(OfThisProcess<index::Writer>);

impl From<index::Writer> for Writer {
    fn from(writer: index::Writer) -> Self {
        Self(OfThisProcess::new(writer))
    }
}

#[pymethods]
impl Writer {
    fn add(&mut self, py: Python<'_>, documents: Vec<Py<NewDocument>>) -> PyResult<()> {
        let documents: Vec<_> = (documents.iter().map(Py::get))
            .map(|NewDocument { text, header, tags, rank, sketches }| index::NewDocument {
                text,
                header,
                tags: tags.clone(),
                rank: *rank,
                sketches,
            })
            .collect();
        let writer = self.0.get()?;
        parallel(py, || writer.add(&documents))
    }

    fn delete(&mut self, document: &Stored) -> PyResult<()> {
        let writer = self.0.get()?;
        here(|| writer.delete(&document.0))
    }

    fn erase(&mut self) -> PyResult<()> {
        self.0.get().map(index::Writer::erase)
    }

    fn needs_sketches(&mut self) -> PyResult<bool> {
        Ok(self.0.get()?.needs_sketches())
    }

    fn is_erasure_pending(&mut self) -> PyResult<bool> {
        Ok(self.0.get()?.is_erasure_pending())
    }

    fn commit(&mut self, py: Python<'_>) -> PyResult<()> {
        let writer = self.0.get()?;
        parallel(py, || writer.commit())
    }

    fn sync(&mut self, py: Python<'_>) -> PyResult<()> {
        let writer = self.0.get()?;
        parallel(py, || writer.sync())
    }

    fn tidy(&mut self, py: Python<'_>) -> PyResult<()> {
        let writer = self.0.get()?;
        parallel(py, || writer.tidy())
    }

    /// Drops what was not committed. What it can't delete is left to the next writer.
    fn close(&mut self) {
        let _ = here(|| self.0.take().map_or(Ok(()), index::Writer::close));
    }
}
