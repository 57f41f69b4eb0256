"""The fonts, colours and styles that an RTF file declares at its start."""

import codecs
from typing import NamedTuple

from copytrail.reading.formats.composer import Colour
from copytrail.reading.formats.office.conventions import kind_of_style
from copytrail.reading.formats.office.rtf_tokens import Group, Word

# By a font's character set.
_CODE_PAGES = {
    **{77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254},
    **{163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 0: 1252},
}


class Font(NamedTuple):
    name: str
    encoding: str


class Tables:
    def __init__(self, document: Group) -> None:
        declared = document.words()
        page = declared.get("ansicpg") or (10000 if "mac" in declared else 1252)
        self._fonts: dict[int | None, Font] = {}
        self._colours: list[Colour | None] = []
        self._plain = Font("", _encoding(page))
        for table in document.groups("fonttbl"):
            for font in list(table.groups()) or [table]:
                words = font.words()
                own = words.get("cpg") or _CODE_PAGES.get(words.get("fcharset", 1) or 0, page)
                name = font.content.decode("latin-1").partition(";")[0].strip()
                self._fonts[words.get("f")] = Font(name, _encoding(own))
        self.default_font = self.font(declared.get("deff"))
        for table in document.groups("colortbl"):
            self._read_colours(table)
        self.kinds = {
            style.words().get("s"): kind_of_style(style.content.decode("latin-1").strip(" ;"))
            for table in document.groups("stylesheet")
            for style in table.groups("s")
        }

    def font(self, number: int | None) -> Font:
        return self._fonts.get(number, self._plain)

    def colour(self, number: int | None) -> Colour | None:
        return (
            self._colours[number]
            if number is not None and 0 <= number < len(self._colours)
            else None
        )

    def _read_colours(self, table: Group) -> None:
        parts: dict[str, int] = {}
        for item in table:
            if isinstance(item, Word) and item.name in ("red", "green", "blue"):
                parts[item.name] = item.number or 0
            for _ in range(item.count(b";") if isinstance(item, bytes) else 0):
                red, green, blue = (parts.get(name, 0) for name in ("red", "green", "blue"))
                self._colours.append((red, green, blue) if parts else None)
                parts = {}


def _encoding(code_page: int) -> str:
    try:
        return codecs.lookup(
            {10000: "mac-roman", 65001: "utf-8"}.get(code_page, f"cp{code_page}")
        ).name
    except LookupError:
        return "cp1252"
