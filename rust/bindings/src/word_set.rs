use copytrail_core::text::{self, Run};
use pyo3::prelude::*;

#[pyclass(frozen, eq, module = "copytrail._native")]
#[derive(PartialEq)]
pub struct WordSet(text::WordSet);

#[pymethods]
impl WordSet {
    #[new]
    #[pyo3(signature = (runs=None))]
    fn new(runs: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let Some(runs) = runs else { return Ok(Self(text::WordSet::default())) };
        let runs = runs.try_iter()?.map(|run| run?.extract());
        Ok(Self(text::WordSet::new(runs.collect::<PyResult<_>>()?)))
    }

    #[staticmethod]
    fn union(sets: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut runs = Vec::new();
        for set in sets.try_iter()? {
            runs.extend_from_slice(set?.cast::<Self>()?.get().0.runs());
        }
        Ok(Self(text::WordSet::new(runs)))
    }

    #[getter]
    fn runs(&self) -> Vec<Run> {
        self.0.runs().to_vec()
    }

    fn __len__(&self) -> usize {
        self.0.count()
    }

    fn __bool__(&self) -> bool {
        !self.0.runs().is_empty()
    }

    fn __and__(&self, other: &Self) -> Self {
        Self(self.0.and(&other.0))
    }

    fn __or__(&self, other: &Self) -> Self {
        Self(self.0.or(&other.0))
    }

    fn __sub__(&self, other: &Self) -> Self {
        Self(self.0.without(&other.0))
    }
}
