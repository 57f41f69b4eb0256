"""The measures of the two papers. Here a `str` is text.

Each takes the keywords `stem`, `drop_stopwords`, `language`, `segment` and `synonyms`, described
under `Preparation`. A text too short to have a chunk scores 0.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

from copytrail import _native
from copytrail.errors import InputError
from copytrail.measures.setting import Measure, Preparation, PreparationKeywords
from copytrail.model.result import Result

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = [
    "Preparation",
    "Score",
    "chunks",
    "cosine",
    "gst",
    "lcs",
    "matrix",
    "overlap",
    "pairs_at_least",
    "rouge_n",
    "score",
    "skip_bigram",
]

MOST_PAIRS = 20_000_000


@dataclass(frozen=True, slots=True)
class Score(Result):
    precision: float
    recall: float
    f: float

    def __iter__(self) -> Iterator[float]:
        return iter((self.precision, self.recall, self.f))


def chunks(text: str, n: int = 2, **how: Unpack[PreparationKeywords]) -> Counter[tuple[str, ...]]:
    """The n-grams of a text, with their counts."""
    n = Measure.of("rouge", n).parameter
    terms = Preparation(**how).spellings(text)
    shifted = (terms[start:] for start in range(n if n <= len(terms) else 0))
    return Counter(zip(*shifted, strict=False))


def rouge_n(
    candidate: str, reference: str, n: int = 2, **how: Unpack[PreparationKeywords]
) -> Score:
    """Shared n-grams, each counted at most as often as either text has it."""
    return _with_parts(candidate, reference, Measure.of("rouge", n), how)


def lcs(candidate: str, reference: str, **how: Unpack[PreparationKeywords]) -> Score:
    """The longest common subsequence of words."""
    return _with_parts(candidate, reference, Measure("lcs"), how)


def skip_bigram(
    candidate: str, reference: str, distance: int = 2, **how: Unpack[PreparationKeywords]
) -> Score:
    """Shared ordered pairs of words with at most `distance` words between them."""
    return _with_parts(candidate, reference, Measure.of("skip-bigram", distance), how)


def overlap(a: str, b: str, n: int = 5, **how: Unpack[PreparationKeywords]) -> float:
    """Shared distinct n-grams, over those of the text that has fewer."""
    return _similarity(a, b, Measure.of("overlap", n), how)


def cosine(a: str, b: str, n: int = 2, **how: Unpack[PreparationKeywords]) -> float:
    """The cosine of the n-gram counts."""
    return _similarity(a, b, Measure.of("cosine", n), how)


def gst(a: str, b: str, min_match: int = 3, **how: Unpack[PreparationKeywords]) -> float:
    """The share of both texts that greedy string tiling covers."""
    return _similarity(a, b, Measure.of("gst", min_match), how)


def score(a: str, b: str, measure: str, **how: Unpack[PreparationKeywords]) -> float:
    """The F score or similarity by a measure's name, such as `rouge-2`."""
    return _similarity(a, b, Measure.named(measure), how)


def matrix(
    candidates: Iterable[str],
    references: Iterable[str],
    measure: str,
    **how: Unpack[PreparationKeywords],
) -> "NDArray[np.float64]":
    """The F score or similarity of every pair, with a row for each candidate."""
    import numpy as np

    which, preparation = Measure.named(measure), Preparation(**how)
    rows = _prepare(candidates, preparation)
    columns = rows if references is candidates else _prepare(references, preparation)
    return np.frombuffer(rows.matrix(columns, which), np.float64).reshape(len(rows), len(columns))


def pairs_at_least(
    candidates: Iterable[str],
    references: Iterable[str] | None,
    measure: str,
    threshold: float,
    **how: Unpack[PreparationKeywords],
) -> list[tuple[int, int, float]]:
    """The row, column and score of the cells of `matrix` that reach a threshold above 0.

    Pairs that share nothing are never visited, except with synonyms. With `None` for the
    references, it gives the pairs among the candidates, each once.
    """
    if not 0 < threshold <= 1:
        raise InputError(f"the threshold must be above 0 and at most 1, not {threshold}")
    which, preparation = Measure.named(measure), Preparation(**how)
    columns = None if references is None else _prepare(references, preparation)
    return _prepare(candidates, preparation).at_least(columns, which, threshold, MOST_PAIRS)


def _prepare(texts: Iterable[str], preparation: Preparation) -> _native.Texts:
    return preparation.prepare(texts if isinstance(texts, str) else list(texts))


def _similarity(a: str, b: str, measure: Measure, how: PreparationKeywords) -> float:
    return _native.score_one(Preparation(**how).prepare([a, b]), measure)


def _with_parts(a: str, b: str, measure: Measure, how: PreparationKeywords) -> Score:
    counts = _native.count_one(Preparation(**how).prepare([a, b]), measure)
    shared, in_a, in_b = counts.shared, counts.candidate, counts.reference
    if not shared:
        return Score(0.0, 0.0, 0.0)
    return Score(shared / in_a, shared / in_b, 2 * shared / (in_a + in_b))
