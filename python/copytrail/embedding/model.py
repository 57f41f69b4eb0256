"""The prepared model. Its transformer is exact and slow; its table of tokens is rough and fast."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import numpy as np
import tokenizers
from numpy.typing import NDArray

from copytrail import _native
from copytrail.errors import MissingDependencyError
from copytrail.system.threads import threads_in_use

Vectors = NDArray[np.float32]

START, END = 0, 2
_MOST_TOKENS = 126
_BATCH_TOKENS = 600
# A scan meets each sentence many times. These take 60 MB.
_MOST_REMEMBERED = 40_000


def normalised(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
    return unit


class Encoder:
    def __init__(self, folder: Path) -> None:
        import ctranslate2

        threads = threads_in_use()
        self._encoder = ctranslate2.Encoder(str(folder), inter_threads=threads, intra_threads=1)
        self._pool = ThreadPoolExecutor(threads)

    def means(self, sentences: Sequence[list[int]]) -> Vectors:
        """A batch has sentences of one length, so that no vector depends on the others in it."""
        by_length = defaultdict(list)
        for number, tokens in enumerate(sentences):
            by_length[len(tokens)].append(number)
        batches = [
            numbers[first : first + _BATCH_TOKENS // length]
            for length, numbers in sorted(by_length.items(), reverse=True)
            for first in range(0, len(numbers), _BATCH_TOKENS // length)
        ]
        vectors = np.empty((len(sentences), _native.DIMENSIONS), np.float32)

        def encode(batch: list[int]) -> None:
            found = self._encoder.forward_batch([sentences[number] for number in batch])
            vectors[batch] = np.array(found.last_hidden_state).mean(1)

        list(self._pool.map(encode, batches))
        return vectors


class Model:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._remembered: dict[str, Vectors] = {}
        try:
            editable = tokenizers.Tokenizer.from_file(folder / "tokenizer.json")
            editable.padding = editable.truncation = None
            self._tokenizer = editable.compile()
            rows, scales = ((folder / name).read_bytes() for name in ("tokens.bin", "scales.bin"))
            self._table = _native.TokenTable(rows=rows, scales=scales)
        except (OSError, ValueError) as error:
            raise self._damaged(error) from error

    def _damaged(self, error: Exception) -> MissingDependencyError:
        remedy = "delete that folder, and --meaning prepares it anew"
        return MissingDependencyError(f"the model in {self._folder} is damaged ({error}); {remedy}")

    @cached_property
    def _encoder(self) -> Encoder:
        try:
            return Encoder(self._folder)
        except (RuntimeError, ValueError) as error:
            raise self._damaged(error) from error

    def tokens(self, sentences: Sequence[str]) -> list[list[int]]:
        tokenizers.set_max_threads(threads_in_use())
        # "<s>" in a text is text.
        encoded = self._tokenizer.encode_batch(
            list(sentences), add_special_tokens=False, encode_special_tokens=True
        )
        return [each.ids for each in encoded]

    def exact(self, sentences: Sequence[str]) -> Vectors:
        if len(self._remembered) > _MOST_REMEMBERED:
            self._remembered = {}
        known = self._remembered
        if new := [sentence for sentence in dict.fromkeys(sentences) if sentence not in known]:
            wrapped = [[START, *tokens[:_MOST_TOKENS], END] for tokens in self.tokens(new)]
            known.update(zip(new, normalised(self._encoder.means(wrapped)), strict=True))
        return np.array([known[sentence] for sentence in sentences], np.float32)

    def rough(self, sentences: Sequence[str]) -> Vectors:
        sums = self._table.sums(self.tokens(sentences))
        return np.frombuffer(sums, np.float32).reshape(-1, _native.DIMENSIONS)

    def sketches(self, texts: Sequence[str]) -> list[bytes]:
        """What an archive keeps of each text."""
        by_text = _native.unit_texts(texts)
        tokens = iter(self.tokens([unit for units in by_text for unit in units]))
        return self._table.sketches([[next(tokens) for _ in units] for units in by_text])
