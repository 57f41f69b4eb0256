"""From rows in reading order to paragraphs, headings, quotations, footnotes and tables."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

from copytrail.model.details import BlockKind
from copytrail.reading.formats.composer import Composer
from copytrail.reading.formats.pdf.pieces import Row

_BOLD = re.compile(r"bold|black|heavy|demi|medi|cmbx|sfbx|[-,]B$|\.B$", re.IGNORECASE)
_NOTE_MARK = re.compile(r"[\d*∗†‡§¶⋆¹²³⁴-⁹]")
_ITEM = re.compile(r"[•◦▪■●○∙·–—*\ue000-\uf8ff-]|\(?(\d{1,3}|[a-z]|[ivx]{1,4})[.)](\s|$)|\[\w+\]")
_ENDS = re.compile(r"""[.!?:。！？؟।]['"”’)\]\d]*$""")
_LONGEST_HEADING = 120


@dataclass(slots=True)
class _Line:
    row: Row
    text: str
    size: float
    baseline: float
    indent: float
    spare: float
    """Like `indent` at the line's other end. Both are in units of the body text's size."""
    is_bold: bool
    has_cells: bool


class Paragraphs:
    """Writes one document's columns. A paragraph may run on from one into the next."""

    def __init__(self, composer: Composer, size: float) -> None:
        self._composer = composer
        self._size = size
        self._notes: list[list[_Line]] = []
        self._last: _Line | None = None
        self._last_kind: BlockKind | None = None

    def write(self, rows: list[Row], leftward: bool) -> None:
        lines = self._lines(rows, leftward)
        steps = sorted(
            y.baseline - x.baseline for x, y in pairwise(lines) if y.baseline > x.baseline
        )
        step = steps[len(steps) // 3] if steps else 1.2 * self._size
        paragraphs = [[lines[0]]]
        for before, line, after in zip(lines, lines[1:], [*lines[2:], None], strict=False):
            if _starts_paragraph(before, line, after, step):
                paragraphs.append([])
            paragraphs[-1].append(line)
        notes = self._first_footnote(paragraphs)
        self._notes += paragraphs[notes:]
        for number, paragraph in enumerate(paragraphs[:notes]):
            above = paragraphs[number - 1] if number else None
            kind = self._kind(paragraph, above)
            if number or kind != self._last_kind or not self._runs_on(paragraph[0]):
                self._composer.end_paragraph()
            self._write(paragraph, kind)

    def end_page(self) -> None:
        """Footnotes wait for it, so that they don't cut into a paragraph between two columns."""
        for note in self._notes:
            self._composer.end_paragraph()
            self._write(note, "footnote")
        self._notes = []

    def _lines(self, rows: list[Row], leftward: bool) -> list[_Line]:
        lefts = [min(piece.left for piece in row) for row in rows]
        rights = [max(piece.right for piece in row) for row in rows]
        # The margins are where a tenth of the lines reach, since a formula may stick out.
        left, right = sorted(lefts)[len(rows) // 10], sorted(rights)[-1 - len(rows) // 10]
        lines = []
        for row, own_left, own_right in zip(rows, lefts, rights, strict=True):
            main = row[0] if len(row) == 1 else max(row, key=lambda piece: len(piece.text))
            ends = (own_left - left) / self._size, (right - own_right) / self._size
            gaps = sum(
                max(y.left - x.right, x.left - y.right) > main.size for x, y in pairwise(row)
            )
            text = " ".join(piece.text for piece in row)
            has_cells = gaps > 1 and len(text) < 14 * len(row)
            is_bold = bool(_BOLD.search(main.font))
            indent, spare = ends[::-1] if leftward else ends
            lines.append(
                _Line(row, text, main.size, main.baseline, indent, spare, is_bold, has_cells)
            )
        return lines

    def _runs_on(self, line: _Line) -> bool:
        last = self._last
        if last is None or line.text[0].islower():
            return True
        is_alike = abs(last.size - line.size) < 0.5 and last.is_bold == line.is_bold
        return is_alike and last.spare < 3 and not (line.indent > 0.6 and _ENDS.search(last.text))

    def _first_footnote(self, paragraphs: list[list[_Line]]) -> int:
        """Footnotes end a column in small type, and the first starts with its mark."""
        first = len(paragraphs)
        for number in range(len(paragraphs) - 1, 0, -1):
            lines = paragraphs[number]
            if any(line.size > 0.93 * self._size or line.has_cells for line in lines):
                break
            below_text = paragraphs[number - 1][-1].size > 0.93 * self._size
            if _NOTE_MARK.match(lines[0].text) and any(map(str.isalpha, lines[0].text)):
                first = number if below_text else first
        # A list of references in small type follows its heading.
        return (
            len(paragraphs)
            if first < len(paragraphs) and self._is_heading(paragraphs[first - 1])
            else first
        )

    def _is_heading(self, lines: list[_Line]) -> bool:
        text = " ".join(line.text for line in lines)
        stands_out = all(line.size > 1.12 * self._size or line.is_bold for line in lines)
        is_short = (
            len(lines) <= 3 and len(text) <= _LONGEST_HEADING and not text.endswith((".", ","))
        )
        return stands_out and is_short and any(map(str.isalpha, text)) and not lines[0].has_cells

    def _kind(self, lines: list[_Line], before: list[_Line] | None) -> BlockKind | None:
        if all(line.has_cells for line in lines):
            return "table" if len(lines) > 1 or self._last_kind == "table" else None
        if self._is_heading(lines):
            return "heading"
        indents = Counter(round(line.indent) for line in lines[1:])
        is_inset = len(lines) > 1 and len(indents) == 1 and min(line.indent for line in lines) > 1.4
        is_prose = all(len(line.text) > 25 for line in lines[:-1]) and not _ITEM.match(
            lines[0].text
        )
        follows_text = (
            before is not None
            and self._last_kind is None
            and before[-1].indent < lines[-1].indent - 1
        )
        if is_inset and is_prose and (follows_text or self._last_kind == "quotation"):
            return None if before and _ITEM.match(before[0].text) else "quotation"
        return None

    def _write(self, lines: list[_Line], kind: BlockKind | None) -> None:
        composer, start = self._composer, self._composer.position
        for is_recognised, own in groupby(lines, lambda line: line.row[0].is_recognised):
            first = composer.position
            for line in own:
                for before, piece in zip([None, *line.row], line.row, strict=False):
                    gap = max(piece.left - before.right, before.left - piece.right) if before else 0
                    if gap > 0.12 * piece.size or gap < -piece.size:
                        composer.write(" ")
                    composer.write_placed(piece.text, piece.boxes)
                composer.write("\n")
            if is_recognised:
                composer.mark_recognised(first)
        if kind:
            composer.end_paragraph()
            composer.mark(start, kind)
        self._last, self._last_kind = lines[-1], kind


def _starts_paragraph(before: _Line, line: _Line, after: _Line | None, step: float) -> bool:
    if before.text.endswith("-") and line.text[0].islower():
        return False
    drop, scale = line.baseline - before.baseline, max(before.size, line.size)
    if before.has_cells != line.has_cells or drop > 1.25 * step + 0.1 * scale or drop < -scale:
        return True
    if line.text[0].islower() or line.has_cells:
        return False
    is_recognised = line.row[0].is_recognised
    if abs(before.size - line.size) > (0.3 if is_recognised else 0.06) * scale:
        return True
    if before.is_bold != line.is_bold and before.spare > 2:
        return True
    has_ended = bool(_ENDS.search(before.text))
    is_indented = line.indent > before.indent + 0.6 and (
        after is None or after.indent < line.indent - 0.6
    )
    is_outdented = (
        line.indent < before.indent - 0.6 and after is not None and after.indent > line.indent + 0.6
    )
    # The next word would have fitted on the line before.
    had_room = before.spare > 2 + 0.6 * len(line.text.partition(" ")[0])
    return (has_ended and (is_indented or is_outdented or had_room)) or (
        had_room and before.spare > 12
    )
