"""Credits each reused word to one source. A set of words is an integer with a bit for each."""

import heapq
from collections.abc import Iterable, Iterator, Sequence


def word_set(ranges: Iterable[tuple[int, int]]) -> int:
    bits = 0
    for first, end in ranges:
        bits |= ((1 << (end - first)) - 1) << first
    return bits


def greedy(covers: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Yields each index with the words that it adds, largest first. Ties go to the lower index."""
    heap = [(-cover.bit_count(), index) for index, cover in enumerate(covers)]
    heapq.heapify(heap)
    credited = 0
    while heap:
        # What a source adds can only shrink, so one whose count still holds is the largest.
        count, index = heapq.heappop(heap)
        added = (covers[index] & ~credited).bit_count()
        if added == -count:
            credited |= covers[index]
            yield index, added
        else:
            heapq.heappush(heap, (-added, index))
