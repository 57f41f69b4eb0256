use std::ops::Range;

use copytrail_core::align::{self, Located, Passage};
use copytrail_core::index;
use copytrail_core::text::{self, Analysed, Disguise};
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use rayon::prelude::*;

use crate::run::{here, on_text, parallel};
use crate::word_set::WordSet;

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
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
#[derive(Clone)]
pub struct Alignment {
    span: Span,
    source_text: String,
    pieces: Vec<Piece>,
    tiles: Vec<Span>,
    identical: Vec<(usize, usize)>,
    makeup: Makeup,
    phrases: Option<Vec<index::Phrase>>,
    score: f64,
    verbatim: bool,
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct Overlap {
    alignments: Vec<Alignment>,
    triples: WordSet,
    phrases: WordSet,
    signature: Vec<u8>,
    signature_of_rest: Vec<u8>,
}

impl Overlap {
    pub fn new(
        passages: Vec<Passage>,
        suspect: &align::Suspect,
        source: &Analysed,
        background: Option<&index::Background>,
    ) -> Self {
        let piece = |found: Located| Piece {
            span: span(&found.span),
            words: ends(found.words.a),
            context: found.context,
        };
        let alignment = |passage: Passage| {
            let align::Makeup { numbers, particulars, replaced, wording, values } = passage.makeup;
            let words = passage.pieces.iter().map(|piece| piece.words.a.len()).sum();
            let phrases = background.and_then(|b| b.phrases(&passage, &suspect.analysed, source));
            Alignment {
                span: span(&passage.span),
                source_text: passage.source_text,
                pieces: passage.pieces.into_iter().map(piece).collect(),
                tiles: passage.tiles.iter().map(span).collect(),
                identical: passage.identical.into_iter().map(ends).collect(),
                makeup: Makeup { words, numbers, particulars, replaced, wording, values },
                phrases,
                score: passage.score,
                verbatim: passage.verbatim,
            }
        };
        let if_matched = |signature: &dyn Fn() -> align::Signature| match passages.is_empty() {
            true => Vec::new(),
            false => written(signature()),
        };
        Self {
            triples: WordSet(align::shared_triples(
                &suspect.analysed.words,
                &source.words,
                &passages,
            )),
            phrases: WordSet(
                background
                    .filter(|_| !passages.is_empty())
                    .map(|b| b.held_by(source))
                    .unwrap_or_default(),
            ),
            signature: if_matched(&|| align::signature(&source.words)),
            signature_of_rest: if_matched(&|| align::signature_of_rest(&source.words, &passages)),
            alignments: passages.into_iter().map(alignment).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.alignments.is_empty()
    }
}

fn written(signature: align::Signature) -> Vec<u8> {
    signature.into_iter().flat_map(u16::to_le_bytes).collect()
}

#[pyfunction]
pub fn signature(py: Python<'_>, text: String) -> PyResult<Vec<u8>> {
    on_text(py, text.len(), || Ok(written(align::signature(&text::words(&text)))))
}

fn read_signature(bytes: &PyBackedBytes) -> align::Signature {
    std::array::from_fn(|bin| u16::from_le_bytes([bytes[2 * bin], bytes[2 * bin + 1]]))
}

#[pyfunction]
pub fn near_copies(signatures: Vec<PyBackedBytes>) -> PyResult<Vec<usize>> {
    here(|| Ok(align::near_copies(&signatures.iter().map(read_signature).collect::<Vec<_>>())))
}

#[pyfunction]
pub fn shares_of_others(texts: Vec<(PyBackedBytes, usize)>) -> PyResult<Vec<f32>> {
    let read = |(bytes, length): &(PyBackedBytes, usize)| (read_signature(bytes), *length);
    here(|| Ok(align::shares_of_others(&texts.iter().map(read).collect::<Vec<_>>())))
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
