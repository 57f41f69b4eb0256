//! Matching by meaning. Vectors cross as the bytes of 32-bit floats.

use copytrail_core::index::{self, Near};
use copytrail_core::meaning::{self, DIMENSIONS, Vector, sketch};
use copytrail_core::text::Analysed;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use rayon::prelude::*;

use crate::archive::{Snapshot, Stored};
use crate::run::{here, on_text, parallel};

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

fn vectors(bytes: &[u8]) -> Vec<Vector> {
    floats(bytes).as_chunks().0.iter().copied().map(meaning::normalised).collect()
}

/// A text cut into units. Few of a long one's are ever looked at.
#[pyclass(frozen, module = "copytrail._native")]
pub struct UnitText {
    text: Analysed,
    units: Vec<std::ops::Range<usize>>,
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct Unit {
    span: (usize, usize),
    words: (usize, usize),
    text: String,
    length: usize,
    letter_share: f32,
}

#[pymethods]
impl UnitText {
    #[new]
    fn new(py: Python<'_>, text: String) -> PyResult<Self> {
        on_text(py, text.len(), || {
            let text = Analysed::new(text);
            Ok(Self { units: meaning::units(&text), text })
        })
    }

    fn __len__(&self) -> usize {
        self.units.len()
    }

    fn unit(&self, position: usize) -> PyResult<Unit> {
        here(|| {
            let words = self.units[position].clone();
            let span = self.text.chars(self.text.punctuated_bytes(words.clone()));
            let text = meaning::unit_text(&self.text, words.clone());
            let length = meaning::unit_length(&text);
            let letter_share = meaning::letter_share(&text);
            Ok(Unit {
                span: (span.start, span.end),
                words: (words.start, words.end),
                text,
                length,
                letter_share,
            })
        })
    }
}

#[pyfunction]
pub fn unit_texts(py: Python<'_>, texts: Vec<PyBackedStr>) -> PyResult<Vec<Vec<String>>> {
    let cut = |text: &PyBackedStr| {
        let text = Analysed::new(text.to_string());
        meaning::units(&text).into_iter().map(|words| meaning::unit_text(&text, words)).collect()
    };
    parallel(py, || Ok(texts.par_iter().map(cut).collect()))
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct TokenTable {
    rows: PyBackedBytes,
    scales: Vec<f32>,
}

#[pymethods]
impl TokenTable {
    #[new]
    #[pyo3(signature = (*, rows, scales))]
    fn new(rows: PyBackedBytes, scales: &[u8]) -> PyResult<Self> {
        match !rows.is_empty() && 4 * rows.len() == scales.len() * DIMENSIONS {
            true => Ok(Self { rows, scales: floats(scales) }),
            false => Err(PyValueError::new_err("its table of tokens is cut short")),
        }
    }

    fn sums(&self, py: Python<'_>, units: Vec<Vec<u32>>) -> PyResult<Vec<u8>> {
        let sums = units.iter().flat_map(|tokens| self.table().sum(tokens));
        on_text(py, 0, || Ok(sums.flat_map(f32::to_le_bytes).collect()))
    }

    fn sketches(&self, py: Python<'_>, texts: Vec<Vec<Vec<u32>>>) -> PyResult<Vec<Vec<u8>>> {
        parallel(py, || Ok(texts.par_iter().map(|units| self.table().sketches(units)).collect()))
    }
}

impl TokenTable {
    fn table(&self) -> sketch::TokenTable<'_> {
        sketch::TokenTable { rows: self.rows.as_chunks().0, scales: &self.scales }
    }
}

/// The fields of a `Near`. A query has thousands, which may have to travel.
type NearFields = (u32, u64, u32, f32);

#[pyfunction]
#[pyo3(signature = (snapshots, windows, *, passed_over))]
pub fn nearest_windows(
    py: Python<'_>,
    snapshots: Vec<Py<Snapshot>>,
    windows: &[u8],
    passed_over: Vec<u64>,
) -> PyResult<Vec<Vec<NearFields>>> {
    let archives: Vec<_> = snapshots.iter().map(|snapshot| &snapshot.get().0).collect();
    let found = parallel(py, || index::nearest(&archives, &vectors(windows), &passed_over))?;
    let fields = |near: Near| (near.distance, near.rank, near.window, near.closeness);
    Ok(found.into_iter().map(|own| own.into_iter().map(fields).collect()).collect())
}

#[pyfunction]
pub fn ranked(
    py: Python<'_>,
    snapshot: &Snapshot,
    ranks: Vec<u64>,
) -> PyResult<Vec<(u64, Stored)>> {
    let found = on_text(py, 0, || index::ranked(&snapshot.0, &ranks))?;
    Ok(found.into_iter().map(|(rank, stored)| (rank, Stored(stored))).collect())
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct Units {
    vectors: Vec<Vector>,
    lengths: Vec<f32>,
    positions: Vec<usize>,
}

#[pymethods]
impl Units {
    #[new]
    #[pyo3(signature = (*, vectors, lengths, positions))]
    fn new(vectors: &[u8], lengths: Vec<f32>, positions: Vec<usize>) -> Self {
        Self { vectors: self::vectors(vectors), lengths, positions }
    }
}

impl Units {
    fn borrowed(&self) -> meaning::Units<'_> {
        meaning::Units {
            vectors: &self.vectors,
            lengths: &self.lengths,
            positions: &self.positions,
        }
    }
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct Link {
    units: (usize, usize),
    source_units: (usize, usize),
    cosine: f32,
    gain: f32,
}

#[pyfunction]
#[pyo3(signature = (ours, theirs, *, floor, needed))]
pub fn chain_units(
    py: Python<'_>,
    ours: &Units,
    theirs: &Units,
    floor: f32,
    needed: f32,
) -> PyResult<Vec<Vec<Link>>> {
    let links = || meaning::links(&ours.borrowed(), &theirs.borrowed(), floor);
    let link = |meaning::Link { a, b, cosine, gain }| Link {
        units: (a.start, a.end),
        source_units: (b.start, b.end),
        cosine,
        gain,
    };
    let chains = parallel(py, || Ok(meaning::chains(&links(), needed)))?;
    Ok(chains.into_iter().map(|chain| chain.into_iter().map(link).collect()).collect())
}
