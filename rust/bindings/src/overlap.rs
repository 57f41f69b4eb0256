//! What a source shares with a suspect, in plain tuples. A lookup can make thousands.

use copytrail_core::align::{self, Located, Passage};
use copytrail_core::index::{Background, Phrase};
use copytrail_core::text::{self, Analysed};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::align::ends;
use crate::run::{here, on_text};
use crate::word_set::WordSet;

/// The start and the end in the suspect, and then in the source.
type Span = (usize, usize, usize, usize);
type Words = (usize, usize);
type Piece = (Span, Words, (String, String));
type Makeup = (usize, usize, usize, usize, usize, usize);
/// As the fields of Python's `Alignment`, with whether it is verbatim for its kind.
type Alignment =
    (Span, String, Vec<Piece>, Vec<Span>, Vec<Words>, Makeup, f64, bool, Option<Vec<u8>>);

#[derive(Default, IntoPyObject)]
pub struct Overlap(Vec<Alignment>, WordSet, WordSet, Vec<u8>, Vec<u8>);

impl Overlap {
    pub fn new(
        passages: Vec<Passage>,
        suspect: &align::Suspect,
        source: &Analysed,
        background: Option<&Background>,
    ) -> Self {
        if passages.is_empty() {
            return Self::default();
        }
        let triples = align::shared_triples(&suspect.analysed.words, &source.words, &passages);
        let phrases = background.map(|background| background.held_by(source)).unwrap_or_default();
        let whole = written(align::signature(&source.words));
        let rest = written(align::signature_of_rest(&source.words, &passages));
        let alignments = passages.into_iter().map(|passage| {
            let phrases = background.and_then(|b| b.phrases(&passage, &suspect.analysed, source));
            alignment(passage, phrases)
        });
        Self(alignments.collect(), WordSet(triples), WordSet(phrases), whole, rest)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn span(align::Span { suspect, source }: &align::Span) -> Span {
    (suspect.start, suspect.end, source.start, source.end)
}

fn alignment(passage: Passage, phrases: Option<Vec<Phrase>>) -> Alignment {
    let align::Makeup { numbers, particulars, replaced, wording, values } = passage.makeup;
    let words = passage.pieces.iter().map(|piece| piece.words.a.len()).sum();
    let piece = |found: Located| (span(&found.span), ends(found.words.a), found.context);
    (
        span(&passage.span),
        passage.source_text,
        passage.pieces.into_iter().map(piece).collect(),
        passage.tiles.iter().map(span).collect(),
        passage.identical.into_iter().map(ends).collect(),
        (words, numbers, particulars, replaced, wording, values),
        passage.score,
        passage.verbatim,
        phrases.map(|all| all.as_flattened().iter().flat_map(|own| own.to_le_bytes()).collect()),
    )
}

fn written(signature: align::Signature) -> Vec<u8> {
    signature.map(u16::to_le_bytes).as_flattened().to_vec()
}

fn read(bytes: &PyBackedBytes) -> align::Signature {
    std::array::from_fn(|bin| u16::from_le_bytes([bytes[2 * bin], bytes[2 * bin + 1]]))
}

#[pyfunction]
pub fn signature(py: Python<'_>, text: &str) -> PyResult<Vec<u8>> {
    on_text(py, text.len(), || Ok(written(align::signature(&text::words(text)))))
}

#[pyfunction]
pub fn near_copies(signatures: Vec<PyBackedBytes>) -> PyResult<Vec<usize>> {
    here(|| Ok(align::near_copies(&signatures.iter().map(read).collect::<Vec<_>>())))
}

#[pyfunction]
pub fn shares_of_others(texts: Vec<(PyBackedBytes, usize)>) -> PyResult<Vec<f32>> {
    let sized = |(bytes, length): &(PyBackedBytes, usize)| (read(bytes), *length);
    here(|| Ok(align::shares_of_others(&texts.iter().map(sized).collect::<Vec<_>>())))
}
