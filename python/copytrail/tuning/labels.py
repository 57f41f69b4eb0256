"""Labelled pairs of texts, from a table or from Python."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any

from copytrail.errors import InputError, ReadError
from copytrail.model.document import Document, PathLike
from copytrail.reading import as_document, read_many
from copytrail.reading.formats.extensions import extension
from copytrail.reading.table import Row, path_in_cell, read_table
from copytrail.reading.walk import walk
from copytrail.system.paths import resolved

MOST_PAIRS = 2_000_000

_COLUMNS = {
    "suspect": ("candidate", "a", "text1", "text_a", "sentence1", "file1", "suspect_text"),
    "source": ("reference", "b", "text2", "text_b", "sentence2", "file2", "source_text"),
}
_YES = {"1", "yes", "y", "true", "t", "similar"}
_NO = {"0", "no", "n", "false", "f", "dissimilar", "not similar"}


@dataclass
class Labelled:
    """Distinct pairs, as places in `texts`."""

    positive: frozenset[str]
    texts: list[str] = field(default_factory=list)
    pairs: list[tuple[int, int]] = field(default_factory=list)
    similar: list[bool] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    _places: dict[str, int] = field(default_factory=dict)
    _first_seen: dict[tuple[int, int, str], tuple[str, bool]] = field(default_factory=dict)
    _labels: set[str] = field(default_factory=set)

    def place(self, given: Document | PathLike) -> int:
        name = given.id + given.digest if isinstance(given, Document) else str(resolved(given))
        if name not in self._places:
            self.texts.append(as_document(given).text)
            self._places[name] = len(self.texts) - 1
        return self._places[name]

    def add(self, row: str, sides: Sequence[Document | PathLike], label: str, group: str) -> None:
        try:
            a, b = map(self.place, sides)
            similar = self._is_similar(label.strip().lower())
        except (ReadError, InputError) as error:
            raise InputError(f"{row}: {error}") from error
        first_row, was = self._first_seen.setdefault((min(a, b), max(a, b), group), (row, similar))
        if was != similar:
            raise InputError(f"{row}: this pair has the opposite label in {first_row}")
        if first_row == row:
            self.append(a, b, similar, group)

    def append(self, a: int, b: int, similar: bool, group: str) -> None:
        self.pairs.append((a, b))
        self.similar.append(similar)
        self.groups.append(group)

    def _is_similar(self, label: str) -> bool:
        self._labels.add(label)
        if not label:
            raise InputError("the label is empty")
        if self.positive:
            return label in self.positive
        with suppress(ValueError):  # a spreadsheet may have formatted it as 1,00
            label = f"{float(label.replace(',', '.')):g}"
        if label not in _YES | _NO:
            cause = f"the label {label!r} is not 1, 0, yes or no"
            raise InputError(f"{cause}; name the labels that mean similar with --positive")
        return label in _YES

    def require_both_classes(self, where: str) -> None:
        if unused := self.positive - self._labels:
            found = ", ".join(sorted(self._labels)[:20])
            raise InputError(f"{where}: no pair has the label {min(unused)!r}; there are {found}")
        if not self.pairs:
            raise InputError(f"{where}: there are no pairs")
        for group in ["", *sorted(set(self.groups) - {""})]:
            found_in = {
                s for s, g in zip(self.similar, self.groups, strict=True) if group in ("", g)
            }
            if len(found_in) < 2:
                which = f"of group {group!r} " if group else ""
                kind = "similar" if True in found_in else "dissimilar"
                raise InputError(f"{where}: every pair {which}is {kind}; tuning needs both kinds")


def from_tuples(rows: Iterable[Sequence[Any]], positive: frozenset[str]) -> Labelled:
    labelled = Labelled(positive)
    for number, row in enumerate(rows, 1):
        if len(row) not in (3, 4):
            raise InputError(f"pair {number}: expected (suspect, source, label) and maybe a group")
        labelled.add(f"pair {number}", row[:2], str(row[2]), str(row[3]) if row[3:] else "")
    labelled.require_both_classes("the labelled pairs")
    return labelled


def from_table(path: PathLike, documents: PathLike | None, positive: frozenset[str]) -> Labelled:
    file = _only_table_in(resolved(path))
    rows = read_table(file, _COLUMNS)
    folders = [file.parent, *([resolved(documents)] if documents else [])]
    holds_texts = _holds_texts(rows, folders)
    lists_all = "label" in rows[0].cells
    if holds_texts and (documents or not lists_all):
        raise InputError(f"{file}: a table of texts needs a column named label, and no folder")
    if not lists_all and (other := rows[0].cells.keys() - {*_COLUMNS, "group"}) and not documents:
        raise InputError(
            f"{file} has no column named label, but has {min(other)!r}. Rename the column "
            "with the labels, or give --documents if every listed pair is similar"
        )

    labelled = Labelled(positive)
    for row in rows:
        where = f"{file.name}, row {row.number}"
        sides = [
            _side(row.cells[name], holds_texts, folders, f"{where}: {name}") for name in _COLUMNS
        ]
        labelled.add(where, sides, row.cells.get("label", "1"), row.cells.get("group", ""))
    if documents or not lists_all:
        _add_unlisted_pairs(labelled, folders[-1], file)
    labelled.require_both_classes(f"{file.name}, rows {rows[0].number} to {rows[-1].number}")
    return labelled


def _only_table_in(path: Path) -> Path:
    if not path.is_dir():
        return path
    tables = [file for file in sorted(path.iterdir()) if extension(file.name) == "csv"]
    if len(tables) != 1:
        raise InputError(f"{path} holds {len(tables)} CSV files; name the one with the labels")
    return tables[0]


def _holds_texts(rows: Sequence[Row], folders: Sequence[Path]) -> bool:
    """Cells are texts if none names a file and most don't look as if they were meant to."""
    cells = [row.cells[name] for row in rows[:200] for name in _COLUMNS]
    if any(path_in_cell(cell, folders) for cell in cells):
        return False
    like_paths = sum(
        bool(extension(cell)) or (cell.isascii() and " " not in cell) for cell in cells
    )
    return 2 * like_paths < len(cells)


def _side(cell: str, is_text: bool, folders: Sequence[Path], where: str) -> Document | Path:
    if not cell:
        raise InputError(f"{where} is empty")
    found = Document(cell, "the text") if is_text else path_in_cell(cell, folders)
    if found is None:
        raise InputError(f"{where} {cell} does not exist in {folders[-1]}")
    return found


def _add_unlisted_pairs(labelled: Labelled, folder: Path, table: Path) -> None:
    """Every other pair of the folder's documents is dissimilar, and in a group if both are."""
    files = []
    for found in walk(folder, {table}):
        if not isinstance(found, Path):
            raise ReadError(found.document, found.error)
        files.append(found)
    if len(files) * (len(files) - 1) // 2 > MOST_PAIRS:
        raise InputError(f"{folder} gives over {MOST_PAIRS:,} pairs; tune on a sample of it")
    for item in read_many(file for file in files if str(file) not in labelled._places):
        if not isinstance(item, Document):
            raise ReadError(item.document, item.error)
        labelled.place(item)
    group_of = {
        place: group
        for pair, group in zip(labelled.pairs, labelled.groups, strict=True)
        for place in pair
    }
    listed = {(min(pair), max(pair)) for pair in labelled.pairs}
    for a, b in combinations(range(len(labelled.texts)), 2):
        if (a, b) not in listed:
            group = group_of.get(a, "")
            labelled.append(a, b, False, group if group == group_of.get(b) else "")
