"""The senses of English words, from WordNet through nltk."""

import sys
import threading
import warnings
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from copytrail.errors import MissingDependencyError

# nltk's reader seeks in shared files.
_LOCK = threading.Lock()


def senses_of(words: Iterable[str]) -> list[tuple[str, list[int]]]:
    with _LOCK:
        _reader()
        return [(word, senses) for word in words if (senses := _senses(word))]


@lru_cache(200_000)
def _senses(word: str) -> list[int]:
    synsets = _reader().synsets(word)
    return [
        synset.offset() * 4 + "nvar".index(synset.pos().replace("s", "a")) for synset in synsets
    ]


@cache
def _reader() -> Any:
    from nltk.corpus import wordnet

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            wordnet.ensure_loaded()
    except LookupError:
        raise MissingDependencyError(
            f"synonyms need WordNet; install it with: {sys.executable} -m nltk.downloader wordnet"
        ) from None
    except (OSError, ValueError) as error:
        raise MissingDependencyError(f"nltk cannot open WordNet: {error}") from error
    return wordnet
