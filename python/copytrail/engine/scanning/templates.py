"""Points out text that most of a set shares."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from copytrail.engine.scanning.comparison import SetComparison, text_key
from copytrail.model.document import Document
from copytrail.model.scan import LikelyTemplate

# Among fewer documents, shared text is a case and not a pattern.
_FEWEST_HOLDERS = 4
_SHORTEST = 40


def likely_templates(
    members: Sequence[Document], found: SetComparison
) -> tuple[LikelyTemplate, ...]:
    """The stretches in over half of the set, as the document with the most of them has them."""
    needed = max(_FEWEST_HOLDERS, len(members) // 2 + 1)
    copies = Counter(map(text_key, members))
    changes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for (key, other), source in found.directed.items():
        for piece in (piece for passage in source.passages for piece in passage.pieces):
            if other != key and key in copies:
                changes[key][piece.start] += copies[other]
                changes[key][piece.end] -= copies[other]
    best: list[LikelyTemplate] = []
    for key, text in sorted({text_key(member): member.text for member in members}.items()):
        # Identical documents alone make a cluster, and not a template.
        holders, least = copies[key], max(needed, copies[key] + 1)
        stretches, start, fewest = [], None, len(members)
        for offset, change in sorted(changes[key].items()):
            holders += change
            if holders >= least:
                start, fewest = offset if start is None else start, min(fewest, holders)
            elif start is not None:
                if offset - start >= _SHORTEST:
                    stretches.append(LikelyTemplate(text[start:offset], fewest))
                start, fewest = None, len(members)
        best = max(best, stretches, key=lambda found: sum(len(item.text) for item in found))
    return tuple(best)
