use std::ops::Range;

use copytrail_core::align::{self, Located, Passage};
use copytrail_core::index;
use copytrail_core::text::{self, Analysed, Disguise};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rayon::prelude::*;

use crate::run::{here, on_text, parallel};
use crate::search::{Background, Candidate};

/// The start and the end in the suspect, and then in the source.
type Span = (usize, usize, usize, usize);

fn span(align::Span { suspect, source }: &align::Span) -> Span {
    (suspect.start, suspect.end, source.start, source.end)
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
#[derive(Clone)]
pub struct Piece {
    span: Span,
    words: (usize, usize),
    context: (String, String),
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
#[derive(Clone)]
pub struct Makeup {
    words: usize,
    numbers: usize,
    particulars: usize,
    replaced: usize,
    wording: usize,
    values: usize,
    rarities: Vec<f32>,
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct Alignment {
    span: Span,
    source_text: String,
    pieces: Vec<Piece>,
    tiles: Vec<Span>,
    identical: Vec<(usize, usize)>,
    makeup: Makeup,
    score: f64,
    verbatim: bool,
}

pub fn described(
    passages: Vec<Passage>,
    suspect: &Suspect,
    source: &Analysed,
    background: Option<&index::Background>,
) -> Vec<Alignment> {
    let piece = |found: Located| Piece {
        span: span(&found.span),
        words: ends(found.words.a),
        context: found.context,
    };
    let alignment = |passage: Passage| {
        let align::Makeup { numbers, particulars, replaced, wording, values } = passage.makeup;
        let words = passage.pieces.iter().map(|piece| piece.words.a.len()).sum();
        let rarities = background
            .map(|b| b.rarities(&passage, &suspect.0.analysed, source))
            .unwrap_or_default();
        Alignment {
            span: span(&passage.span),
            source_text: passage.source_text,
            pieces: passage.pieces.into_iter().map(piece).collect(),
            tiles: passage.tiles.iter().map(span).collect(),
            identical: passage.identical.into_iter().map(ends).collect(),
            makeup: Makeup { words, numbers, particulars, replaced, wording, values, rarities },
            score: passage.score,
            verbatim: passage.verbatim,
        }
    };
    passages.into_iter().map(alignment).collect()
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct DisguisedWord {
    kind: &'static str,
    start: usize,
    end: usize,
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct Suspect(pub align::Suspect);

#[pymethods]
impl Suspect {
    #[new]
    #[pyo3(signature = (text, *, set_aside=Vec::new()))]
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

    fn disguises(&self) -> Vec<DisguisedWord> {
        let text = &self.0.analysed;
        let word = |(disguise, position): (Disguise, usize)| {
            let kind = match disguise {
                Disguise::LookalikeLetters => "lookalike-letters",
                Disguise::InvisibleCharacters => "invisible-characters",
                Disguise::FullWidthLetters => "full-width-letters",
            };
            let span = text.chars(text.words[position].bytes());
            DisguisedWord { kind, start: span.start, end: span.end }
        };
        text::disguises(text).into_iter().map(word).collect()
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

/// As `Suspect.spans_of`, without preparing the text for alignment.
#[pyfunction]
pub fn word_spans(
    py: Python<'_>,
    text: String,
    words: Vec<(usize, usize)>,
) -> PyResult<Vec<(usize, usize)>> {
    on_text(py, text.len(), || {
        let text = Analysed::new(text);
        // An excerpt in a script without spaces can be cut into fewer words than it was.
        let within = |(first, end): (usize, usize)| {
            (first.min(text.words.len() - 1), end.min(text.words.len()))
        };
        let words = words.into_iter().map(within);
        Ok(words
            .into_iter()
            .map(|(first, end)| ends(text.chars(text.punctuated_bytes(first..end))))
            .collect())
    })
}

#[pyfunction]
pub fn has_words(text: &str) -> bool {
    text::has_words(text)
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct Common {
    words: (usize, usize),
    words_after: usize,
    holders: usize,
}

#[pyfunction]
#[pyo3(signature = (authors, *, least))]
pub fn common_runs(
    py: Python<'_>,
    authors: Vec<Vec<PyBackedStr>>,
    least: usize,
) -> PyResult<Vec<Vec<Common>>> {
    let authors: Vec<Vec<&str>> =
        authors.iter().map(|texts| texts.iter().map(|text| &**text).collect()).collect();
    let wrapped = |run: align::Common| Common {
        words: ends(run.words),
        words_after: run.words_after,
        holders: run.holders,
    };
    let found = parallel(py, || Ok(align::common_runs(&authors, least)))?;
    Ok(found.into_iter().map(|runs| runs.into_iter().map(wrapped).collect()).collect())
}

#[pyfunction]
pub fn align_texts(
    py: Python<'_>,
    suspect: &Suspect,
    sources: Vec<PyBackedStr>,
) -> PyResult<Vec<Vec<Alignment>>> {
    let align = |text: &PyBackedStr| {
        let source = Analysed::new(text.to_string());
        described(align::align(&suspect.0, &source), suspect, &source, None)
    };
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
    background: &Background,
) -> PyResult<Vec<Vec<Alignment>>> {
    let align = |candidate: &Py<Candidate>| {
        let take =
            |found, source: &Analysed| described(found, suspect, source, Some(&background.0));
        candidate.get().0.align(&suspect.0, take)
    };
    parallel(py, || candidates.par_iter().with_max_len(1).map(align).collect())
}
