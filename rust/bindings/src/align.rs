use std::ops::Range;

use copytrail_core::align;
use copytrail_core::text::{self, Analysed, Disguise};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rayon::prelude::*;

use crate::overlap::Overlap;
use crate::run::{here, on_text, parallel};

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
    #[pyo3(signature = (text, *, set_aside=Vec::new(), unsought=Vec::new()))]
    fn new(
        py: Python<'_>,
        text: &str,
        set_aside: Vec<(usize, usize)>,
        unsought: Vec<(usize, usize)>,
    ) -> PyResult<Self> {
        on_text(py, text.len(), || {
            let analysed = Analysed::new(text.to_owned());
            let words = |&(start, end): &(usize, usize)| analysed.words_in(start..end);
            let set_aside: Vec<_> = set_aside.iter().map(words).collect();
            let unsought = unsought.iter().map(words).map(|run| (run.start as u32, run.end as u32));
            let unsought = text::WordSet::new(unsought.collect());
            let mut suspect = align::Suspect::new(analysed, &set_aside);
            suspect.unsought = unsought;
            Ok(Self(suspect))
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

pub fn ends(range: Range<usize>) -> (usize, usize) {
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
) -> PyResult<Vec<Overlap>> {
    let align = |text: &PyBackedStr| {
        let source = Analysed::new(text.to_string());
        Overlap::new(align::align(&suspect.0, &source), &suspect.0, &source, None)
    };
    match &sources[..] {
        [one] => on_text(py, suspect.0.analysed.text.len() + one.len(), || Ok(vec![align(one)])),
        _ => parallel(py, || Ok(sources.par_iter().map(align).collect())),
    }
}
