"""Folds for cross-validation that keep related pairs together."""

from collections import Counter
from collections.abc import Sequence

from copytrail.model.components import components

_FOLDS = 5


def assign_folds(
    pairs: Sequence[tuple[int, int]], similar: Sequence[bool]
) -> tuple[list[int], str]:
    """The fold of each pair, and what was kept together. The strictest workable rule is used."""
    count = max(map(max, pairs)) + 1
    by_text = components(count, pairs)
    by_case = components(count, (pair for pair, s in zip(pairs, similar, strict=True) if s))
    rules = {
        "pairs that share a text": [by_text[a] for a, _ in pairs],
        "similar pairs that share a text": [by_case[a] for a, _ in pairs],
    }
    for kept_together, units in rules.items():
        positives = Counter(unit for unit, s in zip(units, similar, strict=True) if s)
        if 2 * max(positives.values()) <= positives.total():
            return _spread(units, similar), kept_together
    return _spread(range(len(pairs)), similar), "nothing"


def _spread(units: Sequence[int], similar: Sequence[bool]) -> list[int]:
    """Largest first, each unit goes to the fold with the fewest similar pairs, or pairs."""
    sizes = Counter(units)
    positives = Counter(unit for unit, s in zip(units, similar, strict=True) if s)
    loads = [[0, 0] for _ in range(_FOLDS)]
    fold_of = {}
    for unit in sorted(sizes, key=lambda unit: (-positives[unit], -sizes[unit], unit)):
        deciding = [load if positives[unit] else load[1:] for load in loads]
        fold_of[unit] = fold = deciding.index(min(deciding))
        loads[fold][0] += positives[unit]
        loads[fold][1] += sizes[unit]
    return [fold_of[unit] for unit in units]
