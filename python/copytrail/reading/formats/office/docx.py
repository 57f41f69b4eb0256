"""DOCX, and the two kinds of XML file that Word saves."""

import base64
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

from copytrail.model.details import BlockKind
from copytrail.reading.formats import UnreadableError
from copytrail.reading.formats.composer import WHITE, Composer, Look, colour_of
from copytrail.reading.formats.extensions import extension
from copytrail.reading.formats.office import objects
from copytrail.reading.formats.office.conventions import LONGEST_RUNNING_HEADER, Fields, symbol
from copytrail.reading.formats.office.docx_styles import Styles
from copytrail.reading.formats.office.drawing import Theme
from copytrail.reading.formats.office.parts import Package, Part
from copytrail.reading.formats.office.xml import FOREIGN, parse_xml, value

# Deleted and moved-away text, phonetic guides, and what is no content.
_SKIPPED = {"w_del", "w_moveFrom", "w_rt", "w_pPr", "w_rPr", "w_sdtPr", "w_sectPr"}
_CHARACTERS = {"w_tab": "\t", "w_ptab": "\t", "w_br": "\n", "w_cr": "\n", "w_noBreakHyphen": "-"}
# The content shows any other format.
_CHUNK_NAMES = {"txt": "part.txt", "mht": "part.mht", "mhtml": "part.mht"}
_MAIN = "word/document.xml"


class _Place(NamedTuple):
    part: Part
    look: Look
    style: str = ""
    is_on_page: bool = True
    """It is not in a text box, a table or a note."""


def extract(data: bytes, composer: Composer) -> None:
    _extract(Package.zipped(data), composer)


def extract_xml(data: bytes, composer: Composer) -> None:
    root = parse_xml(data)
    is_flat = root.tag == "ms_package"
    _extract(Package.flat(root) if is_flat else Package([_MAIN], lambda _: root), composer)


def _extract(package: Package, composer: Composer) -> None:
    main = package.main(_MAIN)
    if main.root.tag not in ("w_document", "w_wordDocument"):
        raise UnreadableError("is not a Word document; export it as PDF or DOCX")
    _Reader(main, composer).read()


class _Reader:
    def __init__(self, main: Part, composer: Composer) -> None:
        self._main = main
        self._composer = composer
        self._fields = Fields(composer)
        self._theme = Theme(main.companion("theme").root)
        self._is_word_2003 = main.root.tag == "w_wordDocument"
        styles = main.root if self._is_word_2003 else main.companion("styles").root
        self._styles = Styles(styles, self._theme)
        self._margins = [*main.all("header"), *main.all("footer")]
        background = value(main.root, "w_background", "color") or value(
            main.root, "w_bgPr/w_background", "bgcolor"
        )
        is_covered = any(_has_backdrop(part.root) for part in self._margins)
        self._page = Look(paper=None if is_covered else colour_of(background) or WHITE)
        self._notes = {
            (f"{note.tag}Reference", note.get("id")): (note, part)
            for part in (main.companion("footnotes"), main.companion("endnotes"))
            for note in part.root
        }
        self._unpaired = _unpaired_field_marks(main.root)
        self._floating: list[Callable[[], None]] = []
        # On the current page, where white text may be meant to lie over them.
        self._has_backdrop = self._has_shape = False
        self._handlers: dict[str, Callable[[Element, _Place], None]] = {
            **dict.fromkeys(("w_t", "m_t", "w_instrText"), self._text),
            **dict.fromkeys(_CHARACTERS, self._character),
            **dict.fromkeys(("w_r", "m_r"), self._run),
            **dict.fromkeys(("w_footnoteReference", "w_endnoteReference"), self._reference),
            **dict.fromkeys(("w_footnote", "w_endnote"), self._note),
            **dict.fromkeys(("w_drawing", "w_pict", "w_object"), self._drawing),
            "w_p": self._paragraph,
            "w_sym": self._symbol,
            "w_fldChar": self._field_mark,
            "w_tbl": self._table,
            "w_tc": self._cell,
            "w_altChunk": self._chunk,
            "w_lastRenderedPageBreak": self._new_page,
            "w_subDoc": lambda *_: composer.lost("a subdocument, which is in another file"),
            "ms_annotation": self._annotation,
        }

    def read(self) -> None:
        for body in self._main.root.iterfind("w_body"):
            self._visit(body, _Place(self._main, self._page))
        for part in self._margins:
            if sum(len(text.text or "") for text in part.root.iter("w_t")) > LONGEST_RUNNING_HEADER:
                self._block(None, part.root, _Place(part, self._page, is_on_page=False))

    def _visit(self, element: Element, place: _Place) -> None:
        for child in element:
            is_ignored = child.tag == FOREIGN and not self._is_word_2003
            if child.tag not in _SKIPPED and not is_ignored:
                self._handlers.get(child.tag, self._visit)(child, place)

    def _block(self, kind: BlockKind | None, element: Element, place: _Place) -> None:
        with self._composer.block(kind):
            self._visit(element, place._replace(is_on_page=False))

    def _paragraph(self, paragraph: Element, place: _Place) -> None:
        self._has_backdrop = self._has_backdrop or _has_backdrop(paragraph)
        is_over_backdrop = self._has_backdrop and place.look.paper == self._page.paper
        about = self._styles.paragraph(
            paragraph.find("w_pPr"), None if is_over_backdrop else place.look.paper
        )
        self._visit(
            paragraph,
            place._replace(look=place.look._replace(paper=about.paper), style=about.style),
        )
        if not about.is_drop_cap:
            self._composer.end_paragraph(about.kind, about.indent if place.is_on_page else None)
        floating, self._floating = self._floating, []
        for write in floating:
            write()

    def _run(self, run: Element, place: _Place) -> None:
        look = self._styles.look(run.find("w_rPr"), place.style, place.look)
        self._visit(run, place._replace(look=look))

    def _text(self, text: Element, place: _Place) -> None:
        self._fields.write(text.text or "", place.look)

    def _character(self, element: Element, place: _Place) -> None:
        self._fields.write(_CHARACTERS[element.tag], place.look)
        if element.get("type") == "page":
            self._new_page()

    def _new_page(self, *_: object) -> None:
        self._has_backdrop = self._has_shape = False

    def _symbol(self, element: Element, place: _Place) -> None:
        self._fields.write(
            symbol(element.get("font", ""), int(element.get("char", "20"), 16)), place.look
        )

    def _field_mark(self, mark: Element, place: _Place) -> None:
        kind = mark.get("fldCharType")
        if kind == "begin" and mark not in self._unpaired:
            self._fields.begin()
        elif kind == "separate":
            self._fields.end_code(place.look)
        elif kind == "end":
            self._fields.end(place.look)

    def _table(self, table: Element, place: _Place) -> None:
        paper = self._styles.table_paper(table, place.look.paper)
        self._block("table", table, place._replace(look=place.look._replace(paper=paper)))

    def _cell(self, cell: Element, place: _Place) -> None:
        paper = self._styles.shading(cell.find("w_tcPr/w_shd"), place.look.paper)
        self._visit(cell, place._replace(look=place.look._replace(paper=paper)))

    def _reference(self, reference: Element, place: _Place) -> None:
        if found := self._notes.pop((reference.tag, reference.get("id")), None):
            self._note(found[0], place._replace(part=found[1]))

    def _note(self, note: Element, place: _Place) -> None:
        inside = _Place(place.part, self._page._replace(is_off=place.look.is_off))
        self._composer.at_end.append(partial(self._block, "footnote", note, inside))

    def _annotation(self, annotation: Element, place: _Place) -> None:
        if annotation.get("type") == "Word.Insertion":
            self._visit(annotation, place)

    def _chunk(self, chunk: Element, place: _Place) -> None:
        part = place.part.target(chunk.get("r_id"))
        if part.data:
            self._composer.embed(
                part.data, _CHUNK_NAMES.get(extension(part.name), "part.html"), "an inserted part"
            )
        else:
            self._composer.lost("an inserted part, which is missing from the file")

    def _drawing(self, drawing: Element, place: _Place) -> None:
        if not self._fields.is_in_code:
            self._floating.append(partial(self._draw, drawing, place))

    def _draw(self, drawing: Element, place: _Place) -> None:
        embedded = place.part.target(value(drawing, "ms_OLEObject", "r_id"))
        if place.look.is_off or not objects.read(embedded.data, embedded.name, self._composer):
            self._shapes(
                drawing, place._replace(look=self._page._replace(is_off=place.look.is_off))
            )

    def _shapes(self, parent: Element, place: _Place) -> None:
        for child in parent:
            if child.tag == "w_txbxContent":
                self._block(None, child, place)
            elif child.tag in ("a_blip", "ms_imagedata", "w_binData"):
                self._has_shape = True
                related = place.part.target(child.get("r_embed") or child.get("r_id"))
                if not place.look.is_off:
                    self._composer.picture(related.data or base64.b64decode(child.text or ""))
            elif child.tag == "a_relIds":  # SmartArt
                for paragraph in place.part.target(child.get("r_dm")).root.iter("a_p"):
                    self._write_line(
                        "".join(run.text or "" for run in paragraph.iter("a_t")), place
                    )
            elif child.tag == "ms_textpath":  # WordArt
                self._write_line(child.get("string", ""), place)
            else:
                self._shapes(child, place._replace(look=self._inside(child, place.look)))

    def _write_line(self, text: str, place: _Place) -> None:
        self._composer.write(text, place.look)
        self._composer.end_paragraph()

    def _inside(self, shape: Element, look: Look) -> Look:
        if value(shape, "a_docPr", "hidden") in ("1", "true") or "visibility:hidden" in shape.get(
            "style", ""
        ):
            return look._replace(is_off=True)
        under = None if self._has_shape else look.paper
        if shape.tag == "ms_wsp":
            is_styled = (
                shape.find("ms_style") is not None and shape.find("ms_spPr/a_noFill") is None
            )
            paper = self._theme.fill(shape.find("ms_spPr"), None if is_styled else under)
        elif "style" in shape.attrib:  # the older kind of drawing
            is_white = (
                shape.get("fillcolor", "white").startswith("white")
                and shape.find("ms_fill") is None
            )
            paper = under if shape.get("filled") in ("f", "false") else WHITE if is_white else None
        else:
            return look
        self._has_shape = self._has_shape or paper != self._page.paper
        return look._replace(paper=paper)


def _has_backdrop(element: Element) -> bool:
    """Whether it holds a picture or a shape that lies behind the text. A watermark is none."""
    drawn = (
        anchor for anchor in element.iter("a_anchor") if anchor.get("behindDoc") in ("1", "true")
    )
    older = (
        shape
        for picture in element.iter("w_pict")
        for shape in picture
        if "z-index:-" in shape.get("style", "")
    )
    return any(shape.find("ms_textpath") is None for shape in (*drawn, *older))


def _unpaired_field_marks(root: Element) -> set[Element]:
    """A field that never ends must not swallow the rest of the text."""
    begun: list[Element] = []
    for mark in root.iter("w_fldChar"):
        if mark.get("fldCharType") == "begin":
            begun.append(mark)
        elif mark.get("fldCharType") == "end":
            del begun[-1:]
    return set(begun)
