//! Looks the texts of a set up among one another, many in one call.

use copytrail_core::index::{self, Effort, KeptBlocks};
use copytrail_core::{Error, text::Analysed};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rayon::prelude::*;

use crate::align::{Alignment, Suspect, described};
use crate::archive::Snapshot;
use crate::run::parallel;
use crate::search::opened;

/// Each source's header with its alignments, and whether a crowd was thinned.
type Found = (Vec<(Vec<u8>, Vec<Alignment>)>, bool);

#[pyclass(frozen, module = "copytrail._native")]
pub struct SetSearch {
    snapshots: Vec<Py<Snapshot>>,
    kept: KeptBlocks,
    screen: bool,
}

#[pymethods]
impl SetSearch {
    #[new]
    #[pyo3(signature = (snapshots, *, screen))]
    fn new(snapshots: Vec<Py<Snapshot>>, screen: bool) -> Self {
        Self { kept: KeptBlocks::new(&opened(&snapshots)), snapshots, screen }
    }

    /// Each suspect comes with its own header, which is passed over.
    fn search(
        &self,
        py: Python<'_>,
        suspects: Vec<(Py<Suspect>, PyBackedBytes)>,
    ) -> PyResult<Vec<Found>> {
        let each = suspects.par_iter().with_max_len(1);
        parallel(py, || each.map(|(suspect, own)| self.search_one(suspect.get(), own)).collect())
    }
}

impl SetSearch {
    fn search_one(&self, suspect: &Suspect, own: &[u8]) -> Result<Found, Error> {
        let (screen, in_set) = (self.screen, Some(&self.kept));
        let effort = Effort { all_if_small: false, screen, in_set, is_left_out: None };
        let found = index::candidates(&suspect.0, &opened(&self.snapshots), effort, None)?;
        let take = |passages, source: &Analysed| {
            described(passages, suspect, source, Some(&found.background))
        };
        let others = found.candidates.par_iter().filter(|each| each.stored.header != own);
        let aligned =
            others.map(|each| Ok((each.stored.header.clone(), each.align(&suspect.0, take)?)));
        Ok((aligned.collect::<Result<_, Error>>()?, found.limited))
    }
}
