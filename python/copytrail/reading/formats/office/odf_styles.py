"""How text looks in an OpenDocument file."""

from xml.etree.ElementTree import Element

from copytrail.model.details import BlockKind
from copytrail.reading.formats.composer import WHITE, Colour, Look, colour_of
from copytrail.reading.formats.office.conventions import kind_of_style
from copytrail.reading.formats.office.xml import number

Properties = dict[str, str]

_LONGEST_CHAIN = 20  # styles can be based on one another in a circle
_POINTS = {"cm": 72 / 2.54, "mm": 7.2 / 2.54, "in": 72.0, "pc": 12.0, "px": 0.75}


def points(length: str | None) -> float:
    return number(length) * _POINTS.get((length or "")[-2:], 1.0)


class Styles:
    def __init__(self, *roots: Element) -> None:
        """Of two styles with one name, that of the later root counts."""
        self._styles = {
            (style.get("family", "page"), style.get("name", "")): style
            for root in roots
            for style in root.iterfind("*/*")
            if style.tag in ("style_style", "style_page-layout")
        }
        self._masters = {
            master.get("name", ""): master
            for root in roots
            for master in root.iterfind("office_master-styles/style_master-page")
        }
        self._known: dict[tuple[str, str, str], Properties] = {}

    def of(self, family: str, name: str | None, group: str = "") -> Properties:
        key = family, name or "", f"style_{group or family}-properties"
        if key not in self._known:
            groups = (
                found
                for style in reversed(self._chain(*key[:2]))
                for found in style.iterfind(key[2])
            )
            self._known[key] = {}
            for found in groups:
                self._known[key] |= found.attrib
                if any(child.tag == "style_background-image" and child.attrib for child in found):
                    self._known[key]["fill"] = "bitmap"
        return self._known[key]

    def master(self, name: str | None) -> Element:
        return self._masters.get(name or "", Element("missing"))

    @property
    def masters(self) -> list[Element]:
        return list(self._masters.values())

    def page(self, master: Element) -> Properties:
        layout = self.of("page", master.get("page-layout-name"), "page-layout")
        return layout | self.of("drawing-page", master.get("style-name"))

    def kind(self, name: str | None) -> BlockKind | None:
        names = (
            style.get("name", "").replace("_20_", " ")
            for style in self._chain("paragraph", name or "")
        )
        return next(filter(None, map(kind_of_style, names)), None)

    def look(self, family: str, name: str | None, around: Look) -> Look:
        found = self.of(family, name, "text")
        if not found:
            return around
        colour = colour_of(found.get("color")) or around.colour
        size = found.get("font-size", "100%")
        size_in_points = around.size * number(size) / 100 if size.endswith("%") else points(size)
        return Look(
            colour=None if found.get("use-window-font-color") == "true" else colour,
            paper=paper(found, around.paper),
            size=size_in_points * min(1, number(found.get("text-scale"), 100) / 50),
            is_off=around.is_off or found.get("display") == "none",
            is_clear=around.is_clear or number(found.get("opacity"), 100) < 10,
            font=found.get("font-name", around.font),
        )

    def _chain(self, family: str, name: str) -> list[Element]:
        chain: list[Element] = []
        while (family, name) in self._styles and len(chain) < _LONGEST_CHAIN:
            chain.append(self._styles[family, name])
            name = chain[-1].get("parent-style-name", "")
        return chain


def paper(properties: Properties, under: Colour | None = WHITE) -> Colour | None:
    fill = properties.get("fill", "none")
    if fill == "none":
        return colour_of(properties.get("background-color")) or under
    is_plain = fill == "solid" and number(properties.get("opacity"), 100) == 100
    return colour_of(properties.get("fill-color")) if is_plain else None
