"""Credits each reused word to one source."""

import heapq
from collections.abc import Sequence


def greedy(covers: Sequence[int], last: Sequence[bool]) -> list[tuple[int, int]]:
    """Each index with the words that it adds, largest first. Ties go to the lower index.

    Those marked `last` get only what the others leave, and those that add nothing end the list.
    """
    heap = [(last[index], -cover.bit_count(), index) for index, cover in enumerate(covers)]
    heapq.heapify(heap)
    credited, order = 0, []
    while heap:
        # What a source adds can only shrink, so one whose count still holds is the largest.
        is_last, count, index = heapq.heappop(heap)
        added = (covers[index] & ~credited).bit_count()
        if added == -count:
            credited |= covers[index]
            order.append((index, added))
        else:
            heapq.heappush(heap, (is_last, -added, index))
    return sorted(order, key=lambda credit: not credit[1])
