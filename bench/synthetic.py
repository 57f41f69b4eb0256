"""Any amount of seeded text with the books' word-pair statistics."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np

from bench import corpora

_DOCUMENT_WORDS = 7000
_DOCUMENTS_AT_ONCE = 1000


def texts(total_bytes: int, seed: int = 1) -> Iterator[str]:
    """Each word is followed by one that follows it somewhere in the books, picked at random."""
    ids: defaultdict[str, int] = defaultdict(count().__next__)
    books = (book.text.split() for book in corpora.documents("books"))
    stream = np.concatenate([np.fromiter(map(ids.__getitem__, b), np.int32) for b in books])
    spelling = np.array(list(ids), dtype=object)
    followers = np.roll(stream, -1)[np.argsort(stream, kind="stable")]
    uses = np.bincount(stream)
    first = np.cumsum(uses) - uses
    rng = np.random.default_rng(seed)
    while total_bytes > 0:
        words = np.empty((_DOCUMENT_WORDS, _DOCUMENTS_AT_ONCE), np.int32)
        current = rng.choice(stream, _DOCUMENTS_AT_ONCE)
        for row in words:
            row[:] = current = followers[first[current] + rng.integers(uses[current])]
        for column in words.T:
            text = " ".join(spelling[column].tolist())
            total_bytes -= len(text)
            yield text
            if total_bytes <= 0:
                return


def saved(total_bytes: int) -> Path:
    """A folder with a file for each."""
    made = corpora.scratch_folder()
    for number, text in enumerate(texts(total_bytes)):
        (made / f"{number:06}.txt").write_text(text, encoding="utf-8")
    return made
