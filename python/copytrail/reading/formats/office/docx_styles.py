"""How a run or a paragraph of a Word file looks, from its styles and its own properties."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from copytrail.model.details import BlockKind
from copytrail.reading.formats.composer import WHITE, Colour, Look, colour_of
from copytrail.reading.formats.office.conventions import kind_of_style, shaded
from copytrail.reading.formats.office.drawing import Theme
from copytrail.reading.formats.office.xml import number, value

Properties = dict[str, Element]

_LONGEST_CHAIN = 20  # styles can be based on one another in a circle
_THEME_NAMES = {"background": "bg", "text": "tx", "light": "lt", "dark": "dk"}
_HIGHLIGHTS = {"white": WHITE, "black": (0, 0, 0), "yellow": (255, 255, 0)}
_TWIPS = 20


class Paragraph(NamedTuple):
    kind: BlockKind | None
    indent: float | None
    is_drop_cap: bool
    paper: Colour | None
    style: str


class Styles:
    def __init__(self, root: Element, theme: Theme) -> None:
        self._theme = theme
        self._styles = {style.get("styleId", ""): style for style in root.iter("w_style")}
        self._defaults = _properties(root.find("w_docDefaults/w_rPrDefault/w_rPr"))
        self._default_style = next(
            (
                name
                for name, style in self._styles.items()
                if style.get("type") == "paragraph" and style.get("default") in ("1", "on", "true")
            ),
            "",
        )
        self._inherited: dict[tuple[str, str], Properties] = {}
        self._kinds = {name: self._kind(name) for name in self._styles}

    def paragraph(self, own: Element | None, paper: Colour | None) -> Paragraph:
        style = value(own, "w_pStyle") or self._default_style
        found = self._of_style(style, "w_pPr") | _properties(own)
        is_heading = number(value(found.get("w_outlineLvl")), 9) < 9
        indents = found["w_ind"].attrib if "w_ind" in found else {}
        is_item = "w_numPr" in found or "w_listPr" in found or number(indents.get("hanging")) > 0
        frame = found["w_framePr"].attrib if "w_framePr" in found else {}
        return Paragraph(
            self._kinds.get(style) or ("heading" if is_heading else None),
            None if is_item else number(indents.get("left", indents.get("start"))) / _TWIPS,
            frame.get("dropCap", frame.get("drop-cap", "none")) != "none",
            self.shading(found.get("w_shd"), paper),
            style,
        )

    def look(self, own: Element | None, paragraph_style: str, around: Look) -> Look:
        of_paragraph = self._of_style(paragraph_style, "w_rPr")
        of_run = self._of_style(value(own, "w_rStyle"), "w_rPr")
        direct = _properties(own)
        found = self._defaults | of_paragraph | of_run | direct
        is_off = _is_on(found.get("w_vanish"))
        if "w_vanish" not in direct and "w_vanish" in of_paragraph and "w_vanish" in of_run:
            is_off = _is_on(of_paragraph["w_vanish"]) != _is_on(of_run["w_vanish"])
        is_complex = _is_on(found.get("w_rtl")) or _is_on(found.get("w_cs"))
        size = number(value(found.get("w_szCs" if is_complex else "w_sz")), 20) / 2
        highlight = value(found.get("w_highlight"))
        paper = self.shading(found.get("w_shd"), around.paper)
        return Look(
            colour=self._colour(found.get("w_color"), "val", "themeColor"),
            paper=paper if highlight in ("", "none") else _HIGHLIGHTS.get(highlight),
            size=size * min(1, number(value(found.get("w_w")), 100) / 50),
            is_off=is_off or around.is_off,
            is_clear=_has_no_ink(found),
            font=value(found.get("w_rFonts"), attribute="ascii"),
        )

    def shading(self, shading: Element | None, under: Colour | None) -> Colour | None:
        pattern = value(shading)
        if shading is None or pattern == "nil":
            return under
        share = {"": 0, "clear": 0, "solid": 100}.get(pattern, number(pattern.lstrip("pct-"), 50))
        fill = self._colour(shading, "fill", "themeFill")
        return shaded(fill, self._colour(shading, "color", "themeColor"), share / 100, under)

    def table_paper(self, table: Element, under: Colour | None) -> Colour | None:
        """A table's style shades its cells by rules that are not followed here."""
        chain = self._chain(value(table, "w_tblPr/w_tblStyle"))
        if any(
            self.shading(fill, WHITE) != WHITE for style in chain for fill in style.iter("w_shd")
        ):
            return None
        return self.shading(table.find("w_tblPr/w_shd"), under)

    def _colour(self, element: Element | None, plain: str, themed: str) -> Colour | None:
        """The theme's colour wins. With a tint or a shade, the plain one is its result."""
        if element is None:
            return None
        name = element.get(themed, "")
        if name and not any(key.endswith(("Tint", "Shade")) for key in element.attrib):
            name = _THEME_NAMES.get(name[:-1], name[:-1]) + name[-1]
            return self._theme.named(name) or colour_of(element.get(plain))
        return colour_of(element.get(plain))

    def _kind(self, name: str) -> BlockKind | None:
        kinds = (kind_of_style(value(style, "w_name")) for style in self._chain(name))
        return next(filter(None, kinds), None)

    def _chain(self, name: str) -> list[Element]:
        chain: list[Element] = []
        while name in self._styles and len(chain) < _LONGEST_CHAIN:
            chain.append(self._styles[name])
            name = value(chain[-1], "w_basedOn")
        return chain

    def _of_style(self, name: str, group: str) -> Properties:
        if (name, group) not in self._inherited:
            groups = (style.find(group) for style in reversed(self._chain(name)))
            self._inherited[name, group] = _properties(*groups)
        return self._inherited[name, group]


def _properties(*groups: Element | None) -> Properties:
    return {child.tag: child for group in groups if group is not None for child in group}


def _is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get("val") not in ("0", "false", "off")


def _has_no_ink(found: Properties) -> bool:
    fill, outline = found.get("ms_textFill"), found.get("ms_textOutline")
    if fill is None or (outline is not None and outline.find("ms_solidFill") is not None):
        return False
    # Here, unlike in drawings, alpha is how transparent the colour is.
    return (
        fill.find("ms_noFill") is not None
        or number(value(fill, "ms_solidFill/*/ms_alpha")) > 90_000
    )
