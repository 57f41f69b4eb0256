"""One of two texts, in units of about a sentence."""

from collections.abc import Iterable, Sequence
from functools import cache

from copytrail import _native
from copytrail.embedding.model import Model, Vectors
from copytrail.model.word_sets import NO_WORDS, WordSet

# With fewer letters, a unit is figures or a formula, which the model can't tell apart.
_LEAST_LETTERS = 0.6


class Side:
    def __init__(self, text: str, model: Model, aside: WordSet = NO_WORDS) -> None:
        self.text = text
        self._model = model
        self._aside = aside
        self._units = _native.UnitText(text)
        self.unit = cache(self._units.unit)

    def __len__(self) -> int:
        return len(self._units)

    def usable(self, positions: Iterable[int]) -> list[int]:
        """Those that exist and can be evidence, in order."""
        return [at for at in sorted(set(positions)) if 0 <= at < len(self) and self._is_usable(at)]

    def _is_usable(self, position: int) -> bool:
        unit = self.unit(position)
        words = WordSet([unit.words])
        return unit.letter_share >= _LEAST_LETTERS and 2 * len(words & self._aside) < len(words)

    def rough(self, positions: Sequence[int]) -> Vectors:
        return self._model.rough([self.unit(at).text for at in positions])

    def windows(self, positions: Sequence[int], size: int) -> Vectors:
        texts = [self.unit(at).text for at in positions]
        windows = (texts[at : at + size] for at in range(len(texts)))
        return self._model.rough(list(map(" ".join, windows)))

    def rough_units(self, positions: Sequence[int]) -> _native.Units:
        return self._with(self.rough(positions), positions)

    def exact_units(self, positions: Sequence[int]) -> _native.Units:
        return self._with(self._model.exact([self.unit(at).text for at in positions]), positions)

    def _with(self, vectors: Vectors, positions: Sequence[int]) -> _native.Units:
        lengths = [self.unit(at).length for at in positions]
        return _native.Units(vectors=vectors.tobytes(), lengths=lengths, positions=positions)
