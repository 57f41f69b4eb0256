use std::collections::BTreeSet;

use copytrail_core::Error;
use copytrail_core::measure::{self, Measure};
use copytrail_core::text::{self, Analysed, LANGUAGES, Preparation};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyByteArray;

use crate::run::{here, on_text, parallel};

/// Read from the attributes of Python's `Preparation`.
#[derive(FromPyObject)]
pub struct How {
    language: String,
    #[pyo3(from_py_with = Bound::is_truthy)]
    stem: bool,
    #[pyo3(from_py_with = Bound::is_truthy)]
    drop_stopwords: bool,
}

/// Read from the attributes of Python's `Measure`.
#[derive(FromPyObject)]
pub struct Which {
    family: String,
    parameter: usize,
}

fn preparation(how: &How) -> Result<Preparation, Error> {
    let unknown = || Error::Refused(format!("no {}", how.language));
    let language = text::Language::named(&how.language).ok_or_else(unknown)?;
    Ok(Preparation::new(language, how.stem, how.drop_stopwords))
}

fn measure(which: &Which) -> Result<Measure, Error> {
    Measure::new(&which.family, which.parameter)
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct Language {
    name: &'static str,
    code: &'static str,
    has_stemmer: bool,
    has_stopwords: bool,
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct Sentence {
    start: usize,
    end: usize,
    words: usize,
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct Counts {
    shared: u64,
    candidate: u64,
    reference: u64,
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct Family {
    name: &'static str,
    least: Option<usize>,
}

#[pyfunction]
pub fn families() -> Vec<Family> {
    measure::FAMILIES.iter().map(|known| Family { name: known.name, least: known.least }).collect()
}

#[pyfunction]
pub fn languages() -> Vec<Language> {
    let described = |language: &text::Language| Language {
        name: language.name,
        code: language.code,
        has_stemmer: language.has_stemmer(),
        has_stopwords: language.stop_words().is_some(),
    };
    LANGUAGES.iter().map(described).collect()
}

#[pyfunction]
pub fn spellings(py: Python<'_>, text: &str, how: How) -> PyResult<Vec<String>> {
    on_text(py, text.len(), || Ok(preparation(&how)?.spellings(text)))
}

#[pyfunction]
pub fn vocabulary(py: Python<'_>, texts: Vec<PyBackedStr>, how: How) -> PyResult<Vec<String>> {
    parallel(py, || {
        let preparation = preparation(&how)?;
        let words: BTreeSet<_> =
            texts.iter().flat_map(|text| preparation.spellings(text)).collect();
        Ok(words.into_iter().collect())
    })
}

#[pyfunction]
pub fn sentences(py: Python<'_>, text: &str) -> PyResult<Vec<Sentence>> {
    on_text(py, text.len(), || {
        let text = Analysed::new(text.to_owned());
        let sentence = |words: std::ops::Range<usize>| {
            let span = text.chars(text.punctuated_bytes(words.clone()));
            Sentence { start: span.start, end: span.end, words: words.len() }
        };
        Ok(text::sentences(&text).into_iter().map(sentence).collect())
    })
}

/// This and `count_one` compare the first two texts, on the calling thread.
#[pyfunction]
pub fn score_one(py: Python<'_>, texts: &Texts, which: Which) -> PyResult<f64> {
    on_text(py, texts.bytes(), || {
        let [a, b] = texts.0.pair(0, &texts.0, 1);
        measure(&which)?.score(&a, &b)
    })
}

#[pyfunction]
pub fn count_one(py: Python<'_>, texts: &Texts, which: Which) -> PyResult<Counts> {
    on_text(py, texts.bytes(), || {
        let [a, b] = texts.0.pair(0, &texts.0, 1);
        let counts = measure(&which)?.counts(&a, &b)?;
        Ok(Counts {
            shared: counts.shared,
            candidate: counts.candidate,
            reference: counts.reference,
        })
    })
}

#[pyclass(frozen, module = "copytrail._native")]
pub struct Texts(measure::Texts);

impl Texts {
    /// About the size of the text that it was made from.
    fn bytes(&self) -> usize {
        6 * self.0.terms.iter().map(Vec::len).sum::<usize>()
    }
}

#[pymethods]
impl Texts {
    #[new]
    fn new(
        py: Python<'_>,
        texts: Vec<PyBackedStr>,
        how: How,
        senses: Option<Vec<(String, Vec<u32>)>>,
    ) -> PyResult<Self> {
        let work = || Ok(Self(measure::Texts::new(&texts, &preparation(&how)?, senses.as_deref())));
        if measure::Texts::is_large(&texts) {
            parallel(py, work)
        } else {
            on_text(py, texts.iter().map(|text| text.len()).sum(), work)
        }
    }

    fn __len__(&self) -> usize {
        self.0.terms.len()
    }

    fn matrix<'py>(
        &self,
        py: Python<'py>,
        references: &Texts,
        which: Which,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let which = here(|| measure(&which))?;
        PyByteArray::new_with(py, 8 * self.__len__() * references.__len__(), |out| {
            parallel(py, || measure::matrix(&self.0, &references.0, which, out))
        })
    }

    fn at_least(
        &self,
        py: Python<'_>,
        references: Option<&Texts>,
        which: Which,
        threshold: f64,
        limit: usize,
    ) -> PyResult<Vec<(usize, usize, f64)>> {
        let references = references.map(|texts| &texts.0);
        parallel(py, || measure::at_least(&self.0, references, measure(&which)?, threshold, limit))
    }

    /// For each measure, the pairs' scores as native-endian 64-bit floats.
    fn score_pairs(
        &self,
        py: Python<'_>,
        references: &Texts,
        pairs: Vec<(usize, usize)>,
        measures: Vec<Which>,
    ) -> PyResult<Vec<Vec<u8>>> {
        parallel(py, || {
            let measures = measures.iter().map(measure).collect::<Result<Vec<_>, _>>()?;
            let scores = measure::score_pairs(&self.0, &references.0, &pairs, &measures)?;
            let bytes = |scores: Vec<f64>| scores.into_iter().flat_map(f64::to_ne_bytes).collect();
            Ok(scores.into_iter().map(bytes).collect())
        })
    }
}
