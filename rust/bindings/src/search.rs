//! Retrieval: from a query to the documents that are worth aligning.

use copytrail_core::index::{self, Counts, RankedHit, SearchOptions};
use copytrail_core::{Error, text::Analysed};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyList, PyTuple};
use rayon::prelude::*;

use crate::align::Suspect;
use crate::archive::{Snapshot, Stored};
use crate::overlap::Overlap;
use crate::run::{parallel, parallel_beside};

/// Hits' claims to places within the limit on candidates. Only this module looks inside.
#[pyclass(frozen, module = "copytrail._native")]
#[derive(Clone)]
pub struct RankedHits(Vec<RankedHit>);

#[pymethods]
impl RankedHits {
    #[new]
    #[pyo3(signature = (pickled=Vec::new()))]
    fn new(pickled: Vec<(u32, f32, u64)>) -> Self {
        Self(
            pickled
                .into_iter()
                .map(|(region, gain, rank)| RankedHit { region, gain, rank })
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
pub struct ArchiveTotals(index::ArchiveTotals);

#[pymethods]
impl ArchiveTotals {
    #[new]
    #[pyo3(signature = (*, blocks, holding, cutoffs))]
    fn new(blocks: usize, holding: Vec<u32>, cutoffs: &RankedHits) -> Self {
        Self(index::ArchiveTotals {
            counts: Counts { blocks, holding },
            cutoffs: cutoffs.0.clone(),
        })
    }
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct Retrieval {
    sources: Py<PyList>,
    blocks: usize,
    limited: bool,
    ranked_hits: RankedHits,
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct KeptBlocks(index::KeptBlocks);

#[pymethods]
impl KeptBlocks {
    #[new]
    fn new(set: &Snapshot) -> Self {
        Self(index::KeptBlocks::new(&set.0))
    }
}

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
pub fn cutoffs(parts: Vec<Py<RankedHits>>) -> RankedHits {
    let ranked_hits = parts.iter().flat_map(|part| &part.get().0).copied().collect();
    RankedHits(index::cutoffs(ranked_hits))
}

/// Retrieves and aligns. Each suspect comes with its own headers, which are passed over.
#[pyfunction]
#[pyo3(signature = (suspects, snapshots, *, screen, in_set=None, is_left_out=None, totals=None, meanwhile=None))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn search(
    py: Python<'_>,
    suspects: Vec<(Py<Suspect>, Vec<PyBackedBytes>)>,
    snapshots: Vec<Py<Snapshot>>,
    screen: bool,
    in_set: Option<&KeptBlocks>,
    is_left_out: Option<Py<PyAny>>,
    totals: Option<&ArchiveTotals>,
    meanwhile: Option<Py<PyAny>>,
) -> PyResult<Vec<Retrieval>> {
    let ask = is_left_out.map(|test| {
        move |header: &[u8]| {
            Python::attach(|py| test.call1(py, (header,))?.is_truthy(py)).unwrap_or(false)
        }
    });
    let is_left_out = ask.as_ref().map(|ask| ask as _);
    let options = SearchOptions { screen, in_set: in_set.map(|kept| &kept.0), is_left_out };
    let look_up = |(suspect, own): &(Py<Suspect>, Vec<PyBackedBytes>)| {
        let suspect = &suspect.get().0;
        let mut found = index::candidates(
            suspect,
            &opened(&snapshots),
            options,
            totals.map(|totals| &totals.0),
        )?;
        found.candidates.retain(|each| own.iter().all(|header| **header != each.stored.header));
        let take = |passages, source: &Analysed| {
            Overlap::new(passages, suspect, source, Some(&found.background))
        };
        let aligned = found.candidates.par_iter().with_max_len(1).map(|c| c.align(suspect, take));
        Ok((aligned.collect::<Result<Vec<_>, Error>>()?, found))
    };
    let answers: Vec<_> = parallel_beside(py, meanwhile, || {
        suspects.par_iter().with_max_len(1).map(look_up).collect()
    })?;
    let wrapped = |(overlaps, found): (Vec<Overlap>, index::Retrieval)| {
        let sources = (found.candidates.into_iter().zip(overlaps))
            .filter(|(_, overlap)| !(screen && overlap.is_empty()))
            .map(|(each, overlap)| (Stored(each.stored), overlap));
        Ok(Retrieval {
            sources: PyList::new(py, sources.collect::<Vec<_>>())?.unbind(),
            blocks: found.background.blocks,
            limited: found.limited,
            ranked_hits: RankedHits(found.ranked_hits),
        })
    };
    answers.into_iter().map(wrapped).collect()
}
