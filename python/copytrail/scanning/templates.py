"""Points out text that most of a set shares."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from copytrail.document import Document
from copytrail.scanning.alignments import Alignments
from copytrail.scanning.result import LikelyTemplate

# Among fewer documents, shared text is a case and not a pattern.
_FEWEST_HOLDERS = 4
_SHORTEST = 40


def likely_templates(members: Sequence[Document], found: Alignments) -> tuple[LikelyTemplate, ...]:
    """The stretches in over half of the set, as the document with the most of them has them."""
    needed = max(_FEWEST_HOLDERS, len(members) // 2 + 1)
    copies = Counter(member.digest for member in members)
    changes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for (digest, other), source in found.directed.items():
        for piece in (piece for passage in source.passages for piece in passage.pieces):
            if other != digest and digest in copies:
                changes[digest][piece.start] += copies[other]
                changes[digest][piece.end] -= copies[other]
    best: list[LikelyTemplate] = []
    for digest, text in sorted({member.digest: member.text for member in members}.items()):
        # Identical documents alone make a cluster, and not a template.
        holders, least = copies[digest], max(needed, copies[digest] + 1)
        stretches, start, fewest = [], None, len(members)
        for offset, change in sorted(changes[digest].items()):
            holders += change
            if holders >= least:
                start, fewest = offset if start is None else start, min(fewest, holders)
            elif start is not None:
                if offset - start >= _SHORTEST:
                    stretches.append(LikelyTemplate(text[start:offset], fewest))
                start, fewest = None, len(members)
        best = max(best, stretches, key=lambda found: sum(len(item.text) for item in found))
    return tuple(best)
