//! Retrieval: from a query to the documents that are worth aligning.

use copytrail_core::index::{self, Counts, Effort, Standing};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::align::Suspect;
use crate::archive::{Snapshot, Stored};
use crate::run::parallel;

/// Hits' claims to places within the limit on candidates. Only this module looks inside.
#[pyclass(frozen, module = "copytrail._native")]
#[derive(Clone)]
pub struct Standings(Vec<Standing>);

#[pymethods]
impl Standings {
    #[new]
    #[pyo3(signature = (pickled=Vec::new()))]
    fn new(pickled: Vec<(u32, f32, u64)>) -> Self {
        Self(
            pickled
                .into_iter()
                .map(|(region, gain, rank)| Standing { region, gain, rank })
                .collect(),
        )
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (self.0.iter().map(|s| (s.region, s.gain, s.rank)).collect::<Vec<_>>(),).into_pyobject(py)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct Whole(index::Whole);

#[pymethods]
impl Whole {
    #[new]
    #[pyo3(signature = (*, blocks, holding, cutoffs))]
    fn new(blocks: usize, holding: Vec<u32>, cutoffs: &Standings) -> Self {
        Self(index::Whole { counts: Counts { blocks, holding }, cutoffs: cutoffs.0.clone() })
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

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct Retrieval {
    candidates: Vec<Py<Candidate>>,
    background: Py<Background>,
    limited: bool,
    standings: Standings,
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct Background(pub index::Background);

pub fn opened(snapshots: &[Py<Snapshot>]) -> Vec<&index::Snapshot> {
    snapshots.iter().map(|snapshot| &snapshot.get().0).collect()
}

#[pyfunction]
pub fn count(
    py: Python<'_>,
    suspect: &Suspect,
    snapshots: Vec<Py<Snapshot>>,
) -> PyResult<Vec<u32>> {
    parallel(py, || Ok(index::count(&suspect.0, &opened(&snapshots))?.holding))
}

#[pyfunction]
pub fn cutoffs(parts: Vec<Py<Standings>>) -> Standings {
    let standings = parts.iter().flat_map(|part| &part.get().0).copied().collect();
    Standings(index::cutoffs(standings))
}

#[pyfunction]
#[pyo3(signature = (suspect, snapshots, *, all_if_small, screen, is_left_out=None, whole=None))]
pub fn retrieve(
    py: Python<'_>,
    suspect: &Suspect,
    snapshots: Vec<Py<Snapshot>>,
    all_if_small: bool,
    screen: bool,
    is_left_out: Option<Py<PyAny>>,
    whole: Option<&Whole>,
) -> PyResult<Retrieval> {
    let ask = is_left_out.map(|test| {
        move |header: &[u8]| {
            Python::attach(|py| test.call1(py, (header,))?.is_truthy(py)).unwrap_or(false)
        }
    });
    let is_left_out = ask.as_ref().map(|ask| ask as _);
    let (effort, whole) =
        (Effort { all_if_small, screen, in_set: None, is_left_out }, whole.map(|w| &w.0));
    let index::Retrieval { candidates, background, limited, standings } =
        parallel(py, || index::candidates(&suspect.0, &opened(&snapshots), effort, whole))?;
    let candidates = candidates.into_iter().map(|candidate| Py::new(py, Candidate(candidate)));
    let candidates = candidates.collect::<PyResult<_>>()?;
    let background = Py::new(py, Background(background))?;
    Ok(Retrieval { candidates, background, limited, standings: Standings(standings) })
}
