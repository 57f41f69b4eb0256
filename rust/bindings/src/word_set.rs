use copytrail_core::text::{self, Run};
use pyo3::prelude::*;

#[pyclass(frozen, eq, module = "copytrail._native")]
#[derive(Default, PartialEq)]
pub struct WordSet(pub text::WordSet);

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

    #[staticmethod]
    fn held_by(sets: Vec<Py<Self>>, least: usize) -> Self {
        Self(text::WordSet::held_by(sets.iter().map(|set| &set.get().0), least))
    }

    fn with_ends_moved(&self, by: i32) -> Self {
        let moved = |&(first, end): &Run| (first, end.saturating_add_signed(by));
        Self(text::WordSet::new(self.0.runs().iter().map(moved).collect()))
    }

    fn __getnewargs__(&self) -> (Vec<Run>,) {
        (self.runs(),)
    }

    fn __contains__(&self, position: u32) -> bool {
        self.0.contains(position)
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
