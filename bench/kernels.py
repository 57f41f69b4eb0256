"""The measures and the aligner against their peers. Every answer is checked."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import copytrail
import numpy as np
from copytrail import Document, measures
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from bench import corpora
from bench.results import Row, at_least, at_most
from bench.timing import both, race

TIMES = "{:.1f}×"
_TOKEN = re.compile(r"[a-z0-9]+")


def _ascii(text: str) -> str:
    """What all the peers tokenise alike."""
    return " ".join(text.encode("ascii", "replace").decode().split())


def _book_words(title: str, start: int, count: int) -> str:
    book = next(book for book in corpora.documents("books") if title in book.id)
    return " ".join(_ascii(book.text).split()[start : start + count])


def _longest_books() -> list[str]:
    return sorted((book.text for book in corpora.documents("books")), key=len)[-2:]


def _as_code_points(texts: list[str]) -> list[str]:
    codes: dict[str, str] = {}
    return [
        "".join(codes.setdefault(word, chr(len(codes))) for word in _TOKEN.findall(text.lower()))
        for text in texts
    ]


def _scipy_rouge(candidates: list[str], references: list[str]) -> list[np.ndarray]:
    """A gram's k-th use is a column of its own, which makes a product a clipped count."""
    coded, split, results = _as_code_points(candidates + references), len(candidates), []
    for n in (1, 2):
        columns: dict[tuple[str, int], int] = {}
        indices, ends = [], [0]
        for text in coded:
            uses: dict[str, int] = {}
            for gram in (text[i : i + n] for i in range(len(text) - n + 1)):
                uses[gram] = uses.get(gram, 0) + 1
                indices.append(columns.setdefault((gram, uses[gram]), len(columns)))
            ends.append(len(indices))
        table, sizes = sparse.csr_array((np.ones(len(indices)), indices, ends)), np.diff(ends)
        results.append(((table[:split] @ table[split:].T).toarray(), sizes))
    lengths = cdist(coded[:split], coded[split:], scorer=LCSseq.similarity, workers=-1)
    results.append((lengths, np.array(list(map(len, coded)))))
    return [2 * shared / np.maximum(np.add.outer(s[:split], s[split:]), 1) for shared, s in results]


def _rouge_packages(candidates: list[str], references: list[str]) -> dict[str, object]:
    import fast_rouge
    from rouge_score_rs import rouge_scorer

    ours, theirs = map(list, zip(*product(candidates, references), strict=True))
    scorer = rouge_scorer.RougeScorer(["rouge1", "rouge2", "rougeL"])
    return {
        "rouge-rust": lambda: fast_rouge.score_batch_flat(theirs, ours).rougeL_fmeasure,
        "rouge-score-rs": lambda: [s["rougeL"].fmeasure for s in scorer.score_batch(theirs, ours)],
    }


def rouge_matrix() -> Iterator[Row]:
    lines = (corpora.corpus("sentence-pairs") / "msrp/msr_paraphrase_train.txt").read_text()
    rows = [line.split("\t") for line in lines.split("\n")[1:601]]
    a, b = ([_ascii(row[side]) for row in rows] for side in (3, 4))
    packages = _rouge_packages(a, b)
    times, answers = race(
        lambda: [measures.matrix(a, b, name) for name in ("rouge-1", "rouge-2", "lcs")],
        lambda: _scipy_rouge(a, b),
        *packages.values(),
        rounds=5,
    )
    assert np.allclose(answers[0], answers[1])
    assert all(np.allclose(answers[0][2].ravel(), answer) for answer in answers[2:])
    what = "ROUGE-1, 2 and L of 600 × 600 sentences, against"
    yield at_least(f"{what} SciPy with RapidFuzz", times[1] / times[0], 3, TIMES, both(*times[:2]))
    fastest, name = min(zip(times[2:], packages, strict=True))
    yield at_least(f"{what} {name}", fastest / times[0], 50, TIMES, both(times[0], fastest))


def long_lcs() -> Iterator[Row]:
    texts = [_book_words("Crome Yellow", start, 20_000) for start in (0, 25_000)]

    def rapidfuzz() -> float:
        a, b = _as_code_points(texts)
        return 2 * LCSseq.similarity(a, b) / (len(a) + len(b))

    times, answers = race(lambda: measures.lcs(*texts).f, rapidfuzz, rounds=21)
    assert answers[0] == answers[1]
    what = "LCS of two 20,000-word texts, against RapidFuzz"
    yield at_least(what, times[1] / times[0], 1, TIMES, both(*times))


def cosine() -> Iterator[Row]:
    articles = [_ascii(article.text) for article in corpora.documents("reuters/texts")[:800]]

    def scikit_learn() -> np.ndarray:
        counts = CountVectorizer(token_pattern=_TOKEN.pattern, ngram_range=(2, 2))
        vectors = normalize(counts.fit_transform(articles))
        return (vectors @ vectors.T).toarray()

    times, answers = race(lambda: measures.matrix(articles, articles, "cosine-2"), scikit_learn)
    assert np.allclose(*answers)
    what = "cosine-2 of 800 articles, against scikit-learn"
    yield at_least(what, times[1] / times[0], 5, TIMES, both(*times))


def _python_tiling(first: str, second: str) -> float:
    a, b = _TOKEN.findall(first.lower()), _TOKEN.findall(second.lower())
    table, heap = defaultdict(list), []
    for j, gram in enumerate(zip(b, b[1:], b[2:], strict=False)):
        table[gram].append(j)
    for i, gram in enumerate(zip(a, a[1:], a[2:], strict=False)):
        for j in table.get(gram, ()):
            if not (i and j and a[i - 1] == b[j - 1]):
                length = 3
                while (
                    i + length < len(a) and j + length < len(b) and a[i + length] == b[j + length]
                ):
                    length += 1
                heap.append((-length, i, j))
    heapq.heapify(heap)
    used_a, used_b = bytearray(len(a)), bytearray(len(b))
    while heap:
        negative, i, j = heapq.heappop(heap)
        taken = bytes(map(max, used_a[i : i - negative], used_b[j : j - negative]))
        if not any(taken):
            used_a[i : i - negative] = used_b[j : j - negative] = b"\1" * -negative
        for run in re.finditer(b"\0{3,}", taken) if any(taken) else ():
            heapq.heappush(heap, (run.start() - run.end(), i + run.start(), j + run.start()))
    return 2 * sum(used_a) / (len(a) + len(b))


def tiling() -> Iterator[Row]:
    """A quarter of each text is shared."""
    texts = [_book_words("Crome Yellow", start, 2000) for start in (5000, 6500)]
    times, answers = race(lambda: measures.gst(*texts), lambda: _python_tiling(*texts), rounds=301)
    assert abs(answers[0] - answers[1]) < 0.002  # ties may be broken differently
    what = "tiling of 2,000 words a side, against plain Python"
    yield at_least(what, times[1] / times[0], 10, TIMES, both(*times))


def growth() -> Iterator[Row]:
    books = [text[:1_500_000] for text in _longest_books()]
    kinds = {
        "a book against a book": books,
        "a book against itself, edited": [books[0], books[0].replace(" the ", " a ")],
        "highly repetitive text": ["la " * 500_000, "do " + "la " * 400_000],
        "one sentence repeated": [
            "The old stone wall gave shelter. " * 45_000,
            "Yes. " + "The old stone wall gave shelter. " * 40_000,
        ],
    }
    for kind, texts in kinds.items():
        large, small = ([Document(t[: len(t) // part]) for t in texts] for part in (1, 10))
        times, _ = race(*(lambda pair=pair: copytrail.compare(*pair) for pair in (large, small)))
        yield at_most(f"ten times the text: {kind}", times[0] / times[1], 20, TIMES, both(*times))
