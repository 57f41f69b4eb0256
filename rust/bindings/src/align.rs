use std::ops::Range;

use copytrail_core::align::{self, Passage, Span};
use copytrail_core::text::{self, Analysed, Disguise};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rayon::prelude::*;

use crate::run::{here, on_text, parallel};
use crate::search::Candidate;

type SpanRow = (usize, usize, usize, usize);
type PieceRow = (SpanRow, (usize, usize), (String, String));
type PassageRow = (SpanRow, String, Vec<PieceRow>, Vec<SpanRow>, f64, bool);

fn span_row(span: &Span) -> SpanRow {
    (span.suspect.start, span.suspect.end, span.source.start, span.source.end)
}

fn rows(passages: Vec<Passage>) -> Vec<PassageRow> {
    let row = |passage: Passage| {
        let pieces = passage.pieces.into_iter();
        (
            span_row(&passage.span),
            passage.source_text,
            pieces
                .map(|p| (span_row(&p.span), (p.words.a.start, p.words.a.end), p.context))
                .collect(),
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
        on_text(py, text.len(), || {
            let analysed = Analysed::new(text.to_owned());
            let ranges: Vec<_> = set_aside.iter().map(|&(s, e)| analysed.words_in(s..e)).collect();
            Ok(Self(align::Suspect::new(analysed, &ranges)))
        })
    }

    #[getter]
    fn words(&self) -> usize {
        self.0.analysed.words.len()
    }

    fn words_in(&self, spans: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
        spans.into_iter().map(|(start, end)| ends(self.0.analysed.words_in(start..end))).collect()
    }

    fn spans_of(&self, words: Vec<(usize, usize)>) -> PyResult<Vec<(usize, usize)>> {
        here(|| Ok(words.into_iter().map(|(first, end)| self.span_of(first..end)).collect()))
    }

    fn disguises(&self) -> Vec<(&'static str, usize, usize)> {
        let text = &self.0.analysed;
        let row = |(disguise, position): (Disguise, usize)| {
            let kind = match disguise {
                Disguise::LookalikeLetters => "lookalike-letters",
                Disguise::InvisibleCharacters => "invisible-characters",
                Disguise::FullWidthLetters => "full-width-letters",
            };
            let span = text.chars(text.words[position].bytes());
            (kind, span.start, span.end)
        };
        text::disguises(text).into_iter().map(row).collect()
    }
}

impl Suspect {
    fn span_of(&self, words: Range<usize>) -> (usize, usize) {
        ends(self.0.analysed.chars(self.0.analysed.punctuated_bytes(words)))
    }
}

fn ends(range: Range<usize>) -> (usize, usize) {
    (range.start, range.end)
}

#[pyfunction]
pub fn template_spans(
    py: Python<'_>,
    text: String,
    templates: Vec<String>,
) -> PyResult<Vec<(usize, usize)>> {
    on_text(py, text.len() + templates.iter().map(String::len).sum::<usize>(), || {
        let suspect = Suspect(align::Suspect::new(Analysed::new(text), &[]));
        let templates: Vec<_> = templates.into_iter().map(Analysed::new).collect();
        let found = align::template_words(&suspect.0, &templates);
        Ok(found.into_iter().map(|words| suspect.span_of(words)).collect())
    })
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
    match &sources[..] {
        [one] => on_text(py, suspect.0.analysed.text.len() + one.len(), || Ok(vec![align(one)])),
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
