"""Block quotations that were made by indenting, and not with a style."""

from collections import Counter
from typing import NamedTuple

# In points. Style guides ask for half an inch, or a centimetre.
_LEAST_INSET = 20
# In characters. A shorter one is more often a caption, a formula or an address.
_SHORTEST = 120


class Indented(NamedTuple):
    start: int
    end: int
    indent: float


def inset_passages(paragraphs: list[Indented]) -> list[tuple[int, int]]:
    """Those that stand further in than the body, and than the paragraph that leads up to them."""
    lengths: Counter[int] = Counter()
    for start, end, indent in paragraphs:
        lengths[round(indent)] += end - start
    body = max(lengths, key=lengths.__getitem__, default=0)
    passages: list[tuple[int, int]] = []
    lead: Indented | None = None
    for paragraph in paragraphs:
        if lead is None or paragraph.indent < max(body, lead.indent) + _LEAST_INSET:
            lead = paragraph
        elif passages and passages[-1][1] == paragraph.start:
            passages[-1] = passages[-1][0], paragraph.end
        elif lead.end == paragraph.start:
            passages.append((paragraph.start, paragraph.end))
    return [(start, end) for start, end in passages if end - start >= _SHORTEST]
