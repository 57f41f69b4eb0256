use copytrail_core::index::{self, Counts, Effort, Standing, Whole};
use pyo3::prelude::*;

use crate::align::Suspect;
use crate::archive::{Snapshot, Stored};
use crate::run::parallel;

/// A region, a gain and a rank.
type StandingRow = (u32, f32, u64);
/// The blocks of a whole archive, how many hold each fingerprint, and the cutoffs of the limit.
type WholeRow = (usize, Vec<u32>, Vec<StandingRow>);

fn from_rows(rows: Vec<StandingRow>) -> Vec<Standing> {
    rows.into_iter().map(|(region, gain, rank)| Standing { region, gain, rank }).collect()
}

fn to_rows(standings: Vec<Standing>) -> Vec<StandingRow> {
    standings.into_iter().map(|s| (s.region, s.gain, s.rank)).collect()
}

fn opened(archives: &[Py<Snapshot>]) -> Vec<&index::Snapshot> {
    archives.iter().map(|archive| &archive.get().0).collect()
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
pub fn count(py: Python<'_>, suspect: &Suspect, archives: Vec<Py<Snapshot>>) -> PyResult<Vec<u32>> {
    parallel(py, || Ok(index::count(&suspect.0, &opened(&archives))?.holding))
}

#[pyfunction]
pub fn cutoffs(standings: Vec<StandingRow>) -> Vec<StandingRow> {
    to_rows(index::cutoffs(from_rows(standings)))
}

#[pyfunction]
#[pyo3(signature = (suspect, archives, all_if_small, screen, whole=None))]
pub fn candidates(
    py: Python<'_>,
    suspect: &Suspect,
    archives: Vec<Py<Snapshot>>,
    all_if_small: bool,
    screen: bool,
    whole: Option<WholeRow>,
) -> PyResult<(Vec<Candidate>, bool, Vec<StandingRow>)> {
    let whole = whole.map(|(blocks, holding, cutoffs)| Whole {
        counts: Counts { blocks, holding },
        cutoffs: from_rows(cutoffs),
    });
    let effort = Effort { all_if_small, screen };
    let found = parallel(py, || index::candidates(&suspect.0, &opened(&archives), effort, whole))?;
    let candidates = found.candidates.into_iter().map(Candidate).collect();
    Ok((candidates, found.limited, to_rows(found.standings)))
}
