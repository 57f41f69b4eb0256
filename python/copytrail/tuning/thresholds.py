"""The exact threshold with the best F, on all pairs and with each fold held out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from copytrail.model.result import Result

GRID = tuple(step / 100 for step in range(101))


@dataclass(frozen=True, slots=True)
class Confusion(Result):
    tp: int = 0
    fp: int = 0
    tn: int = 0
    fn: int = 0

    @property
    def precision(self) -> float:
        return self.tp / (self.tp + self.fp) if self.tp else 0.0

    @property
    def recall(self) -> float:
        return self.tp / (self.tp + self.fn) if self.tp else 0.0

    @property
    def f(self) -> float:
        return 2 * self.tp / (2 * self.tp + self.fp + self.fn) if self.tp else 0.0

    @property
    def accuracy(self) -> float:
        return (self.tp + self.tn) / (self.tp + self.fp + self.tn + self.fn)

    def __add__(self, other: "Confusion") -> "Confusion":
        return Confusion(
            self.tp + other.tp, self.fp + other.fp, self.tn + other.tn, self.fn + other.fn
        )


class Scores:
    """One setting's scores, sorted within each class and fold, so that counting is a search."""

    def __init__(self, by_fold: list[tuple[NDArray[np.float64], NDArray[np.float64]]]) -> None:
        self._folds = [(np.sort(similar), np.sort(other)) for similar, other in by_fold]
        # The best threshold is always some similar pair's score. 0 would call everything similar.
        positives = np.unique(np.concatenate([similar for similar, _ in self._folds]))
        self._thresholds = np.union1d(positives[positives > 0], [1.0])[::-1]
        self._counts = self._count(self._thresholds)

    def _count(self, thresholds: NDArray[np.float64]) -> NDArray[np.int64]:
        """For each fold and threshold: TP, FP, TN and FN."""
        counts = []
        for similar, other in self._folds:
            fn, tn = np.searchsorted(similar, thresholds), np.searchsorted(other, thresholds)
            counts.append(np.stack([len(similar) - fn, len(other) - tn, tn, fn], axis=-1))
        return np.array(counts)

    def best(self) -> tuple[float, Confusion]:
        total = self._counts.sum(axis=0)
        place = _best_place(total)
        return float(self._thresholds[place]), Confusion(*total[place].tolist())

    def held_out(self) -> list[tuple[float, Confusion]]:
        """For each fold: the best F on the other folds, and how that threshold does on this one."""
        results = []
        for own in self._counts:
            others = self._counts.sum(axis=0) - own
            place = _best_place(others)
            results.append((Confusion(*others[place].tolist()).f, Confusion(*own[place].tolist())))
        return results

    def on_grid(self) -> tuple[Confusion, ...]:
        return tuple(Confusion(*row) for row in self._count(np.array(GRID)).sum(axis=0).tolist())


def _best_place(counts: NDArray[np.int64]) -> int:
    """Among equals the highest threshold wins: it calls the fewest pairs similar."""
    tp, fp, _, fn = counts.T
    return int(np.argmax(2 * tp / np.maximum(2 * tp + fp + fn, 1)))
