"""The places in an archive that are close to a document's windows, by their rough vectors."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from copytrail import _native
from copytrail.engine.meaning.sides import Side

Nearest = list[list[tuple[int, int, int, float]]]
"""For each window: the distance, the document's rank, its window, and the closeness."""

# In units. Any two lie within one of an archive's windows, which suits a translation. More catch
# a rewrite that keeps only the gist.
_WINDOWS = (2, 4)
# Of a window's hits, the best few count, each by its lead over a later one.
_BEST, _LATER = 5, 15
_FEWEST_PLACES = 60
# In units, on both sides.
_APART = 6


class Place(NamedTuple):
    rank: int
    """Stands for the source."""
    unit: int
    source_unit: int


def nearest(
    ours: Side, snapshots: Sequence[_native.Snapshot], passed_over: Iterable[int]
) -> Nearest:
    """Windows of each size start at every usable unit."""
    if not (usable := ours.usable(range(len(ours)))):
        return []
    windows = b"".join(ours.windows(usable, size).tobytes() for size in _WINDOWS)
    return _native.nearest_windows(snapshots, windows, passed_over=list(passed_over))


def places_among(found: Nearest, ours: Side) -> list[Place]:
    leads = []
    for unit, hits in zip(ours.usable(range(len(ours))) * len(_WINDOWS), found, strict=True):
        hits = sorted(set(hits), key=lambda hit: (-hit[3], hit))
        # Copies of one text must not hide one another.
        levels = list(dict.fromkeys(hit[3] for hit in hits))
        usual = levels[min(_LATER, len(levels)) - 1] if len(levels) > _BEST else 0
        for _, rank, window, closeness in hits[:_BEST]:
            leads.append((usual - closeness, Place(rank, unit, window * _native.STRIDE)))
    kept: dict[int, list[Place]] = {}
    room = max(_FEWEST_PLACES, len(found) // len(_WINDOWS))
    for _, place in sorted(leads):
        own = kept.setdefault(place.rank, [])
        if room and not any(_is_near(place, other) for other in own):
            own.append(place)
            room -= 1
    return sorted(chain(*kept.values()))


def _is_near(x: Place, y: Place) -> bool:
    return max(abs(x.unit - y.unit), abs(x.source_unit - y.source_unit)) < _APART
