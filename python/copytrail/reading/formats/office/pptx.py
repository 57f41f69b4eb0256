"""PPTX. Each slide is a page, with its title first and its speaker's notes last."""

from xml.etree.ElementTree import Element

from copytrail.reading.formats.composer import WHITE, Colour, Composer, Look
from copytrail.reading.formats.office import objects
from copytrail.reading.formats.office.drawing import Theme, is_transparent
from copytrail.reading.formats.office.parts import Package, Part
from copytrail.reading.formats.office.xml import number, value

_FURNITURE = {"sldNum", "ftr", "hdr", "dt", "sldImg"}
_TITLES = {"title", "ctrTitle"}
_NO, _YES = ("0", "false"), ("1", "true")


def extract(data: bytes, composer: Composer) -> None:
    main = Package.zipped(data).main("ppt/presentation.xml")
    width, height = (number(value(main.root, "p_sldSz", side), 1e9) for side in ("cx", "cy"))
    for listed in main.root.iterfind("p_sldIdLst/p_sldId"):
        composer.start_page()
        part = main.target(listed.get("r_id"))
        if part.root.tag == "p_sld":
            _Slide(part, width, height, composer).read()
        else:
            composer.lost("a slide that is missing from the file")


class _Slide:
    def __init__(self, part: Part, width: float, height: float, composer: Composer) -> None:
        self._part = part
        self._size = width, height
        self._composer = composer
        layout = part.companion("slideLayout")
        master = layout.companion("slideMaster")
        self._levels = [level.root for level in (part, layout, master)]
        maps = (
            found
            for root in self._levels
            for tag in ("a_overrideClrMapping", "p_clrMap")
            for found in root.iter(tag)
        )
        self._theme = Theme(
            master.companion("theme").root, next((found.attrib for found in maps), None)
        )

    def read(self) -> None:
        is_off = self._part.root.get("show") in _NO
        for tree in self._part.root.iterfind("p_cSld/p_spTree"):
            self._shapes(tree, Look(paper=self._background(), is_off=is_off))
        with self._composer.block("footnote"):
            for shape in self._part.companion("notesSlide").root.iter("p_sp"):
                if _role(shape) not in _FURNITURE:
                    self._text(shape.find("p_txBody"), Look(paper=None, is_off=is_off))

    def _background(self) -> Colour | None:
        for root in self._levels:
            if (background := root.find("p_cSld/p_bg/*")) is not None:
                if background.tag == "p_bgPr":
                    return self._theme.fill(background, WHITE)
                return self._theme.colour(background) if background.get("idx") == "1001" else None
        return self._theme.named("bg1") or WHITE

    def _shapes(self, group: Element, around: Look) -> None:
        for shape in sorted(group, key=lambda shape: _role(shape) not in _TITLES):
            is_off = around.is_off or value(shape, "*/p_cNvPr", "hidden") in _YES
            is_outside = group.tag == "p_spTree" and not _overlap(
                _bounds(shape), (0, 0, *self._size)
            )
            look = around._replace(is_off=is_off, is_clear=around.is_clear or is_outside)
            if shape.tag == "p_sp" and _role(shape) not in _FURNITURE:
                look = look._replace(paper=self._paper(shape, group, around.paper))
                with self._composer.block("heading" if _role(shape) in _TITLES else None):
                    self._text(shape.find("p_txBody"), look)
            elif shape.tag in ("p_pic", "p_graphicFrame"):
                self._frame(shape, look._replace(paper=None))
            elif shape.tag in ("p_grpSp", "mc_AlternateContent", "mc_Choice", "mc_Fallback"):
                self._shapes(shape, look)

    def _paper(self, shape: Element, group: Element, background: Colour | None) -> Colour | None:
        """The background counts only where nothing else may be drawn under the shape."""
        bounds = _bounds(shape) if group.tag == "p_spTree" else None
        others = (other for root in self._levels for other in root.iterfind("p_cSld/p_spTree/*"))
        is_covered = any(
            self._is_painted(other) and _overlap(bounds, _bounds(other)) for other in others
        )
        return self._theme.fill(shape.find("p_spPr"), None if is_covered else background)

    def _is_painted(self, shape: Element) -> bool:
        if shape.tag != "p_sp":
            return shape.tag in ("p_pic", "p_grpSp", "p_graphicFrame", "mc_AlternateContent")
        is_styled = shape.find("p_style") is not None and shape.find("p_spPr/a_noFill") is None
        return is_styled or self._theme.fill(shape.find("p_spPr"), WHITE) != WHITE

    def _frame(self, frame: Element, look: Look) -> None:
        with self._composer.block("table"):
            for cell in frame.iter("a_tc"):
                self._text(
                    cell.find("a_txBody"),
                    look._replace(paper=self._theme.fill(cell.find("a_tcPr"), None)),
                )
        for diagram in frame.iter("a_relIds"):
            for body in self._part.target(diagram.get("r_dm")).root.iterfind("a_ptLst/a_pt/a_t"):
                self._text(body, look)
        embedded = self._part.target(value(frame, ".//p_oleObj", "r_id"))
        if look.is_seen and not objects.read(embedded.data, embedded.name, self._composer):
            for picture in frame.iter("a_blip"):
                self._composer.picture(self._part.target(picture.get("r_embed")).data)

    def _text(self, body: Element | None, around: Look) -> None:
        for paragraph in () if body is None else body.iterfind("a_p"):
            for run in paragraph.iter():
                if run.tag == "a_br":
                    self._composer.write("\n", around)
                elif run.tag in ("a_r", "a_fld", "m_r"):
                    text = run.findtext("a_t") or run.findtext("m_t") or ""
                    self._composer.write(text, self._look(run.find("a_rPr"), around))
            self._composer.end_paragraph()

    def _look(self, own: Element | None, around: Look) -> Look:
        if own is None:
            return around
        return around._replace(
            colour=self._theme.colour(own.find("a_solidFill")),
            paper=around.paper if own.find("a_highlight") is None else None,
            size=number(own.get("sz"), 1800) / 100,
            is_clear=around.is_clear or is_transparent(own),
            font=value(own, "a_latin", "typeface"),
        )


Bounds = tuple[float, float, float, float]


def _role(shape: Element) -> str:
    return value(shape, "*/p_nvPr/p_ph", "type")


def _bounds(shape: Element) -> Bounds | None:
    """`None` if its place is inherited, or if it is turned."""
    place = next((found for path in ("*/a_xfrm", "p_xfrm") for found in shape.iterfind(path)), None)
    if place is None or number(place.get("rot")):
        return None
    left, top = (number(value(place, "a_off", side)) for side in "xy")
    return (
        left,
        top,
        left + number(value(place, "a_ext", "cx")),
        top + number(value(place, "a_ext", "cy")),
    )


def _overlap(a: Bounds | None, b: Bounds | None) -> bool:
    return (
        a is None or b is None or (a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3])
    )
