"""Parts of lines, as the steps from a page to its text pass them on."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_WIDE = re.compile("[\u3040-\u9fff\uac00-\ud7a3]")


@dataclass(slots=True, eq=False)
class Piece:
    """Words on one baseline, in a frame that is turned so that they run along x, with y down."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    boxes: bytes
    direction: int = 0
    font: str = ""
    is_faint: bool = False
    is_recognised: bool = False
    number: int = 0
    """Its place in the order in which the file draws them."""

    @property
    def top(self) -> float:
        return self.baseline - 0.7 * self.size

    @property
    def bottom(self) -> float:
        return self.baseline + 0.1 * self.size

    @property
    def length(self) -> int:
        """In characters, of which a Han one says as much as three."""
        return (
            len(self.text)
            if self.text.isascii()
            else len(self.text) + 2 * len(_WIDE.findall(self.text))
        )


Row = list[Piece]
"""In reading order."""


@dataclass
class Page:
    pieces: list[Piece]
    """Those that run in the page's main direction."""
    asides: list[Piece] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    is_recognised: bool = False
    is_unread: bool = False
    """It shows text that could not be read."""
    is_picture: bool = False
    """A picture with no text to be found takes most of it."""


def usual_size(pieces: Iterable[Piece]) -> float:
    sizes: Counter[float] = Counter()
    for piece in pieces:
        sizes[round(piece.size, 1)] += len(piece.text)
    return max(sizes.most_common(1)[0][0], 0.1) if sizes else 10.0


def runs_leftward(pieces: Sequence[Piece]) -> bool:
    text = "".join(piece.text for piece in pieces)
    return not text.isascii() and 3 * len(_RIGHT_TO_LEFT.findall(text)) > len(text)


def share_baseline(x: Piece, y: Piece) -> bool:
    return abs(x.baseline - y.baseline) < 0.55 * max(min(x.size, y.size), 0.7 * max(x.size, y.size))


def rows_of(pieces: Iterable[Piece], leftward: bool = False) -> list[Row]:
    """By position alone."""
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if rows and share_baseline(rows[-1][0], piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    for row in rows:
        row.sort(key=lambda piece: piece.left, reverse=leftward)
    return rows


def text_of(row: Row) -> str:
    return " ".join(piece.text for piece in row)
