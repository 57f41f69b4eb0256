use copytrail_core::align::{self, Passage, Span};
use copytrail_core::text::{self, Analysed};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rayon::prelude::*;

use crate::archive::Candidate;
use crate::run::{alone, parallel};

type SpanRow = (usize, usize, usize, usize);
type PassageRow = (SpanRow, String, Vec<(SpanRow, usize, usize)>, Vec<SpanRow>, f64, bool);

fn span_row(span: &Span) -> SpanRow {
    (span.suspect.start, span.suspect.end, span.source.start, span.source.end)
}

fn rows(passages: Vec<Passage>) -> Vec<PassageRow> {
    let row = |passage: Passage| {
        let pieces = passage.pieces.iter();
        (
            span_row(&passage.span),
            passage.source_text,
            pieces.map(|p| (span_row(&p.span), p.words.a.start, p.words.a.end)).collect(),
            passage.tiles.iter().map(span_row).collect(),
            passage.score,
            passage.verbatim,
        )
    };
    passages.into_iter().map(row).collect()
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct Suspect(pub align::Suspect);

#[pymethods]
impl Suspect {
    #[new]
    fn new(py: Python<'_>, text: &str, set_aside: Vec<(usize, usize)>) -> PyResult<Self> {
        alone(py, || {
            let analysed = Analysed::new(text.to_owned());
            let ranges: Vec<_> = set_aside.iter().map(|&(s, e)| analysed.words_in(s..e)).collect();
            Ok(Self(align::Suspect::new(analysed, &ranges)))
        })
    }

    #[getter]
    fn words(&self) -> usize {
        self.0.analysed.words.len()
    }

    fn words_in(&self, start: usize, end: usize) -> (usize, usize) {
        let words = self.0.analysed.words_in(start..end);
        (words.start, words.end)
    }
}

#[pyfunction]
pub fn has_words(text: &str) -> bool {
    text::has_words(text)
}

#[pyfunction]
pub fn align_texts(
    py: Python<'_>,
    suspect: &Suspect,
    sources: Vec<PyBackedStr>,
) -> PyResult<Vec<Vec<PassageRow>>> {
    let align =
        |text: &PyBackedStr| rows(align::align(&suspect.0, &Analysed::new(text.to_string())));
    match sources.len() {
        0 | 1 => alone(py, || Ok(sources.iter().map(align).collect())),
        _ => parallel(py, || Ok(sources.par_iter().map(align).collect())),
    }
}

#[pyfunction]
pub fn align_candidates(
    py: Python<'_>,
    suspect: &Suspect,
    candidates: Vec<Py<Candidate>>,
) -> PyResult<Vec<Vec<PassageRow>>> {
    let align = |candidate: &Py<Candidate>| candidate.get().0.align(&suspect.0).map(rows);
    parallel(py, || candidates.par_iter().with_max_len(1).map(align).collect())
}
