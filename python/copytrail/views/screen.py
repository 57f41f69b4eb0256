"""Lines, tables and two columns of text on a terminal.

Rich measures the characters. Its own tables would take longer to load and draw than a check.
"""

import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from operator import itemgetter

from rich.cells import cell_len, chop_cells

from copytrail.views.labels import one_line
from copytrail.views.marking import Stretches

_STYLES = {"bold": "1", "warning": "33", "heading": "36", "match": "1;4;31"}
_FILE_WIDTH = 100
_NARROWEST = 12


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def _wrap(stretches: Stretches, width: int) -> list[Stretches]:
    """Breaks at spaces, or inside a word that is wider than a line."""
    words: list[Stretches] = [[]]
    for text, marked in stretches:
        first, *others = text.split(" ")
        words[-1].append((first, marked))
        words += [[(" ", marked), (other, marked)] for other in others]
    lines: list[Stretches] = [[]]
    used = 0
    for word in words:
        size = sum(_width(text) for text, _ in word)
        if used and used + size > width >= size - 1:
            lines.append([])
            used = 0
        for text, marked in word:
            for part in chop_cells(text, 2) if used + _width(text) > width else [text]:
                if used + _width(part) > width:
                    lines.append([])
                    used = 0
                if used or part != " ":
                    lines[-1].append((part, marked))
                    used += _width(part)
    return lines


class Screen:
    """Standard output. Everything that it is given is shown as text."""

    def __init__(self) -> None:
        is_terminal = sys.stdout.isatty()
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        self.has_styles = bool(is_terminal or os.environ.get("FORCE_COLOR")) and not plain
        self._width = max(shutil.get_terminal_size((_FILE_WIDTH, 0)).columns, 2 * _NARROWEST + 3)

    def line(self, text: str = "", style: str = "") -> None:
        print(self._styled(one_line(text), style))

    def table(
        self, columns: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int]
    ) -> None:
        """The columns in `left` hold text, and wrap if they must. The others hold figures."""
        cells = [list(map(one_line, row)) for row in (columns, *rows)]
        widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
        while left and sum(widths) + 2 * (len(widths) - 1) > self._width:
            widest = max(left, key=widths.__getitem__)
            if widths[widest] <= 2 * _NARROWEST:
                break
            widths[widest] -= 1
        for number, row in enumerate(cells):
            self._row(
                [[(cell, False)] for cell in row], widths, left, "  ", "" if number else "bold"
            )
            if not number:
                print("─" * (sum(widths) + 2 * (len(widths) - 1)))

    def columns(self, headings: Sequence[str], rows: Iterable[Sequence[Stretches]]) -> None:
        """Two texts side by side. Without styles, marked words stand in double brackets."""

        def shown(text: str, marked: bool) -> tuple[str, bool]:
            return f"[[{one_line(text)}]]" if marked and not self.has_styles else one_line(
                text
            ), marked

        width = (self._width - 3) // 2
        self._row(
            [[(one_line(text), False)] for text in headings], [width] * 2, [0, 1], " │ ", "heading"
        )
        for row in rows:
            print("─" * width + "─┼─" + "─" * width)
            self._row(
                [[shown(*stretch) for stretch in side] for side in row], [width] * 2, [0, 1], " │ "
            )

    def _row(
        self,
        cells: Sequence[Stretches],
        widths: Sequence[int],
        left: Sequence[int],
        gap: str,
        style: str = "",
    ) -> None:
        for parts in zip_longest(*map(_wrap, cells, widths), fillvalue=Stretches()):
            shown = []
            for number, (line, width) in enumerate(zip(parts, widths, strict=True)):
                padding = " " * (width - sum(_width(text) for text, _ in line))
                runs = (
                    (marked, "".join(t for t, _ in run))
                    for marked, run in groupby(line, itemgetter(1))
                )
                text = "".join(
                    self._styled(run, "match" if marked else style) for marked, run in runs
                )
                shown.append(text + padding if number in left else padding + text)
            print(gap.join(shown).rstrip())

    def _styled(self, text: str, style: str) -> str:
        return (
            f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if style and text and self.has_styles else text
        )
