"""RTF. It repeats a style's formatting wherever the style is used, so nothing is inherited."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import partial

from copytrail.model.details import BlockKind
from copytrail.reading.formats import COMPOUND_FILE
from copytrail.reading.formats.composer import WHITE, Colour, Composer, Look
from copytrail.reading.formats.office import objects
from copytrail.reading.formats.office.conventions import Fields, shaded
from copytrail.reading.formats.office.rtf_tables import Font, Tables
from copytrail.reading.formats.office.rtf_tokens import Group, Word, parse_rtf

_SKIPPED = {
    *("fonttbl", "colortbl", "stylesheet", "info", "listtext", "pntext", "xe", "tc", "sp"),
    *(f"{margin}{pages}" for margin in ("header", "footer") for pages in ("", "l", "r", "f")),
    # Stand-ins for old programs.
    *("nonesttables", "nonshppict", "shprslt", "mmathPict"),
}
_OPTIONAL_CONTENT = {
    "shpinst",
    "shppict",
    "fldinst",
    "footnote",
    "ud",
    "do",
    "moMath",
    "moMathPara",
}
_CHARACTERS = {
    **{"tab": "\t", "line": "\n", "page": "\n", "column": "\n", "~": "\xa0", "_": "-"},
    **{"emdash": "—", "endash": "–", "bullet": "•", "emspace": " ", "enspace": " "},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "zwnj": "\u200c"},
}
# The words that `\plain` and `\pard` reset.
_OF_RUN = {
    "cf",
    "fs",
    "v",
    "deleted",
    "mvf",
    "highlight",
    "cb",
    "chcbpat",
    "chcfpat",
    "chshdng",
    "charscalex",
}
_OF_PARAGRAPH = {
    "s",
    "li",
    "fi",
    "ls",
    "intbl",
    "itap",
    "outlinelevel",
    "cbpat",
    "cfpat",
    "shading",
    "dropcapt",
}
_TWIPS = 20


@dataclass
class _State:
    font: Font
    paper: Colour | None
    run: dict[str, int] = field(default_factory=dict)
    paragraph: dict[str, int] = field(default_factory=dict)
    stand_in_bytes: int = 1
    """How many bytes follow each Unicode character for programs that don't know Unicode."""


def extract(data: bytes, composer: Composer) -> None:
    document, is_whole = parse_rtf(data)
    _Reader(Tables(document), composer).read(document)
    if not is_whole:
        composer.lost("the end of the file, which is cut short")


class _Reader:
    def __init__(self, tables: Tables, composer: Composer) -> None:
        self._tables = tables
        self._composer = composer
        self._fields = Fields(composer)
        self._floating: list[Callable[[], None]] = []
        self._page: Colour | None = WHITE
        self._row: list[Colour | None] = [None]
        """The fills of the current row's cells."""
        self._cell = self._to_skip = 0
        self._high_surrogate = ""
        self._has_backdrop = False

    def read(self, document: Group) -> None:
        for shape in (
            shape
            for background in document.groups("background")
            for shape in background.groups("shp")
        ):
            self._page = _fill(shape)
        self._block(None, document, self._page)

    def _block(self, kind: BlockKind | None, group: Group, paper: Colour | None) -> None:
        with self._composer.block(kind):
            state = _State(self._tables.default_font, paper)
            self._visit(group, state)
            self._end_paragraph(state)

    def _visit(self, group: Group, state: _State) -> None:
        for item in group:
            if isinstance(item, bytes):
                text = item[self._to_skip :].decode(state.font.encoding, "replace")
                self._to_skip = max(self._to_skip - len(item), 0)
                self._write(text, state)
            elif isinstance(item, Word):
                self._word(item, state)
            else:
                self._group(item, copy(state))
        self._to_skip = 0

    def _group(self, group: Group, state: _State) -> None:
        name = group.name
        if name in _SKIPPED or (group.is_optional and name not in _OPTIONAL_CONTENT):
            return
        if name == "footnote":
            if not self._is_deleted(state):
                self._composer.at_end.append(partial(self._block, "footnote", group, self._page))
        elif name in ("shptxt", "dptxbxtext"):
            self._floating.append(partial(self._block, None, group, None))
        elif name in ("pict", "object"):
            if not self._is_deleted(state) and self._look(state).is_seen:
                self._floating.append(partial(self._inserted, group))
        elif name == "upr":  # the same text without Unicode, and with it
            self._visit(Group(group.groups("ud")), state)
        elif name == "fldinst":
            self._fields.begin()
            self._visit(group, state)
            self._fields.end(self._look(state))
        else:
            if name == "shpinst":
                self._has_backdrop = self._has_backdrop or group.words().get("shpfblwtxt") == 1
                pictures = (
                    picture
                    for pair in group.groups("sp")
                    for held in pair.groups("sv")
                    for picture in held.groups("pict")
                )
                self._visit(Group(pictures), state)
            self._visit(group, state)

    def _inserted(self, group: Group) -> None:
        if group.name == "pict":
            self._composer.picture(_binary(group))
            return
        data = b"".join(map(_binary, group.groups("objdata")))
        if not objects.read(data[max(data.find(COMPOUND_FILE), 0) :], "object", self._composer):
            self._block(None, Group(group.groups("result")), None)

    def _word(self, word: Word, state: _State) -> None:
        name, number = word.name, 1 if word.number is None else word.number
        self._to_skip = 0
        if name in _CHARACTERS:
            self._write(_CHARACTERS[name], state)
            self._has_backdrop = self._has_backdrop and name != "page"
        elif name == "u":
            self._unicode(number % 0x10000, state)
        elif name in _OF_RUN:
            state.run = state.run | {name: number}
        elif name in _OF_PARAGRAPH:
            state.paragraph = state.paragraph | {name: number}
        elif name == "f":
            state.font = self._tables.font(number)
        elif name == "uc":
            state.stand_in_bytes = number
        elif name == "plain":
            state.run, state.font = {}, self._tables.default_font
        elif name == "pard":
            state.paragraph = {}
        elif name in ("par", "sect", "cell", "nestcell") and not self._is_deleted(state):
            self._end_paragraph(state)
        self._follow_table(name, number)

    def _follow_table(self, name: str, number: int) -> None:
        if name == "trowd":
            self._row = [None]
        elif name == "cellx":
            self._row.append(None)
        elif name in ("clcbpat", "clcbpatraw"):
            self._row[-1] = self._tables.colour(number)
        elif name in ("cell", "row"):
            self._cell = self._cell + 1 if name == "cell" else 0

    def _unicode(self, code: int, state: _State) -> None:
        if 0xD800 <= code < 0xDC00:
            self._high_surrogate = chr(code)
        else:
            pair = (self._high_surrogate + chr(code)).encode("utf-16", "surrogatepass")
            self._write(pair.decode("utf-16", "replace"), state)
            self._high_surrogate = ""
        self._to_skip = state.stand_in_bytes

    def _end_paragraph(self, state: _State) -> None:
        own = state.paragraph
        if own.get("dropcapt"):
            return
        is_heading = own.get("outlinelevel", 9) < 9
        kind = self._tables.kinds.get(own.get("s")) or ("heading" if is_heading else None)
        is_plain = "ls" not in own and own.get("fi", 0) >= 0
        self._composer.end_paragraph(
            "table" if "intbl" in own else kind, own.get("li", 0) / _TWIPS if is_plain else None
        )
        floating, self._floating = self._floating, []
        for write in floating:
            write()

    def _write(self, text: str, state: _State) -> None:
        if text and not self._is_deleted(state):
            self._fields.write(text, self._look(state))

    def _is_deleted(self, state: _State) -> bool:
        return bool(state.run.get("deleted") or state.run.get("mvf"))

    def _look(self, state: _State) -> Look:
        run, own, colour = state.run.get, state.paragraph.get, self._tables.colour
        paper = None if self._has_backdrop else state.paper
        if own("intbl"):
            is_followed = own("itap", 1) == 1 and self._cell < len(self._row) - 1
            paper = (self._row[self._cell] or paper) if is_followed else None
        paper = shaded(
            colour(own("cbpat")), colour(own("cfpat")), own("shading", 0) / 10_000, paper
        )
        paper = shaded(
            colour(run("chcbpat", run("cb"))),
            colour(run("chcfpat")),
            run("chshdng", 0) / 10_000,
            paper,
        )
        return Look(
            colour=colour(run("cf")),
            paper=colour(run("highlight") or None) or paper,
            size=run("fs", 24) / 2 * min(1, run("charscalex", 100) / 50),
            is_off=bool(run("v")),
            font=state.font.name,
        )


def _binary(group: Group) -> bytes:
    try:
        return bytes.fromhex(group.content.decode("latin-1"))
    except ValueError:
        return b""


def _fill(shape: Group) -> Colour | None:
    properties = {
        b"".join(name.content for name in pair.groups("sn")): b"".join(
            held.content for held in pair.groups("sv")
        )
        for instructions in shape.groups("shpinst")
        for pair in instructions.groups("sp")
    }
    digits = properties.get(b"fillColor", b"16777215").strip()
    if properties.get(b"fillType", b"0") != b"0" or not digits.isdigit():
        return None
    red, green, blue, *_ = int(digits).to_bytes(8, "little")
    return red, green, blue
