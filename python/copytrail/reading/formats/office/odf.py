"""OpenDocument texts and presentations, zipped or flat."""

import base64
import re
from collections.abc import Callable
from functools import partial
from xml.etree.ElementTree import Element

from copytrail.model.details import BlockKind
from copytrail.reading.formats import PASSWORD, UnreadableError
from copytrail.reading.formats.composer import Colour, Composer, Look
from copytrail.reading.formats.office import objects
from copytrail.reading.formats.office.conventions import LONGEST_RUNNING_HEADER
from copytrail.reading.formats.office.odf_styles import Styles, paper, points
from copytrail.reading.formats.office.xml import FOREIGN, parse_xml
from copytrail.reading.formats.package import open_package, resolve

_SKIPPED = {
    *("office_annotation", "office_forms", "svg_title", "svg_desc", "text_tracked-changes"),
    *("text_note-citation", "text_ruby-text", "text_number", "text_script"),
    "table_covered-table-cell",
}
_CHARACTERS = {"text_s": " ", "text_tab": "\t", "text_line-break": "\n"}
_FURNITURE = {"header", "footer", "date-time", "page-number"}
_SHADED = ("table_table", "table_table-row", "table_table-cell", "text_section")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


def extract(data: bytes, composer: Composer) -> None:
    package = open_package(data)

    def read(name: str) -> bytes:
        return package.read(name) if name in package.NameToInfo else b""

    if b"encryption-data" in read("META-INF/manifest.xml"):
        raise UnreadableError(PASSWORD)
    _require(_read_zipped(read, "", composer))


def extract_flat(data: bytes, composer: Composer) -> None:
    root = parse_xml(data)
    _require(_Reader(Styles(root), lambda _: b"", "", composer).read(root))


def _require(is_text: bool) -> None:
    if not is_text:
        raise UnreadableError("is neither a text nor a presentation; export it as PDF")


def _read_zipped(read: Callable[[str], bytes], folder: str, composer: Composer) -> bool:
    styles, content = (
        parse_xml(read(resolve(folder, name)) or b"<missing/>")
        for name in ("styles.xml", "content.xml")
    )
    return _Reader(Styles(styles, content), read, folder, composer).read(content)


class _Reader:
    def __init__(
        self, styles: Styles, read: Callable[[str], bytes], folder: str, composer: Composer
    ) -> None:
        self._styles = styles
        self._read = read
        self._folder = folder
        self._composer = composer
        self._floating: list[Callable[[], None]] = []
        self._page = Look()
        self._page_size: tuple[float, float] | None = None
        self._has_shape = False
        """Something was drawn on this page, and white text in a frame may lie over it."""
        self._is_on_page = True
        self._handlers: dict[str, Callable[[Element, Look], None]] = {
            **dict.fromkeys(("text_p", "text_h"), self._paragraph),
            **dict.fromkeys(_SHADED, self._shaded),
            "text_table-of-content": partial(self._block, "contents"),
            "text_illustration-index": partial(self._block, "contents"),
            "text_list": partial(self._block, None),
            "text_note-body": self._note,
            "drawing_page": self._slide,
            "presentation_notes": lambda notes, look: self._block(
                "footnote", notes, look._replace(paper=None)
            ),
        }

    def read(self, root: Element) -> bool:
        body = root.find("office_body/*")
        if body is None or body.tag not in ("office_text", "office_presentation", "office_drawing"):
            return False
        margins = [
            margin
            for master in self._styles.masters
            for margin in master
            if margin.tag.startswith("style_")
        ]
        papers = {paper(self._styles.page(master)) for master in self._styles.masters} or {
            Look().paper
        }
        is_covered = any(
            self._is_backdrop(shape) for area in (body, *margins) for shape in area.iter()
        )
        self._page = Look(paper=None if is_covered or len(papers) > 1 else papers.pop())
        self._visit(body, self._page)
        for margin in margins:
            if len(" ".join("".join(margin.itertext()).split())) > LONGEST_RUNNING_HEADER:
                self._block(None, margin, self._page)
        return True

    def _is_backdrop(self, shape: Element) -> bool:
        return self._styles.of("graphic", shape.get("style-name")).get(
            "run-through"
        ) == "background" and (
            self._styles.of("graphic", shape.get("style-name")).get("wrap") == "run-through"
        )

    def _visit(self, element: Element, look: Look) -> None:
        for child in element:
            if child.tag in self._handlers:
                self._handlers[child.tag](child, look)
            elif child.tag.startswith("drawing_"):
                self._shape(child, look)
            elif child.tag not in _SKIPPED:
                self._visit(child, look)

    def _block(self, kind: BlockKind | None, element: Element, look: Look) -> None:
        was_on_page, self._is_on_page = self._is_on_page, False
        with self._composer.block(kind):
            self._visit(element, look)
        self._is_on_page = was_on_page

    def _shaded(self, element: Element, look: Look) -> None:
        own = self._styles.of(element.tag.partition("_")[2], element.get("style-name"))
        under = None if "template-name" in element.attrib and self._page_size else look.paper
        is_off = element.get("display") == "none" or element.get("is-hidden") == "true"
        look = look._replace(paper=paper(own, under), is_off=look.is_off or is_off)
        if element.tag == "table_table":
            self._block("table", element, look)
        else:
            self._visit(element, look)

    def _note(self, body: Element, look: Look) -> None:
        inside = self._page._replace(is_off=look.is_off)
        self._composer.at_end.append(partial(self._block, "footnote", body, inside))

    def _paragraph(self, paragraph: Element, around: Look) -> None:
        name = paragraph.get("style-name")
        own = self._styles.of("paragraph", name)
        under = paper(own | self._styles.of("paragraph", name, "graphic"), around.paper)
        look = self._styles.look("paragraph", name, around._replace(paper=under))
        if paragraph.find("text_hidden-paragraph[@is-hidden='true']") is not None:
            look = look._replace(is_off=True)
        self._inline(paragraph, look)
        is_plain = self._is_on_page and points(own.get("text-indent")) >= 0
        kind = "heading" if paragraph.tag == "text_h" else self._styles.kind(name)
        self._composer.end_paragraph(kind, points(own.get("margin-left")) if is_plain else None)
        floating, self._floating = self._floating, []
        for write in floating:
            write()

    def _inline(self, element: Element, look: Look) -> None:
        self._composer.write(_WHITE_SPACE.sub(" ", element.text or ""), look)
        for child in element:
            if child.tag in _CHARACTERS:
                self._composer.write(_CHARACTERS[child.tag], look)
            elif child.tag == "text_note":
                self._visit(child, look)
            elif child.tag == "text_soft-page-break":
                self._has_shape = False
            elif child.tag.startswith("drawing_"):
                self._floating.append(
                    partial(self._shape, child, self._page._replace(is_off=look.is_off))
                )
            elif child.tag not in _SKIPPED and child.tag != FOREIGN:
                inside = self._styles.look("text", child.get("style-name"), look)
                is_off = inside.is_off or child.get("is-hidden") == "true"
                self._inline(child, inside._replace(is_off=is_off))
            self._composer.write(_WHITE_SPACE.sub(" ", child.tail or ""), look)

    def _slide(self, slide: Element, _: Look) -> None:
        master = self._styles.master(slide.get("master-page-name"))
        own = self._styles.page(master) | self._styles.of("drawing-page", slide.get("style-name"))
        self._page_size = points(own.get("page-width", "0")), points(own.get("page-height", "0"))
        self._has_shape = any(
            shape.tag.startswith("drawing_") and "class" not in shape.attrib for shape in master
        )
        self._composer.start_page()
        slide[:] = sorted(slide, key=lambda shape: shape.get("class") != "title")
        self._block(None, slide, Look(paper=paper(own), is_off=own.get("visibility") == "hidden"))

    def _shape(self, shape: Element, around: Look) -> None:
        if shape.get("class") in _FURNITURE:
            return
        look = around._replace(
            paper=self._paper(shape, around.paper),
            is_off=around.is_off or shape.get("display") == "none",
            is_clear=around.is_clear or self._is_outside(shape),
        )
        # A frame holds one thing, followed by stand-ins for programs that can't show it.
        if shape.tag == "drawing_frame" and shape.find("table_table") is not None:
            shape[:] = shape.findall("table_table")
        if shape.tag == "drawing_image":
            self._has_shape = True
            if look.is_seen:
                self._composer.picture(self._content(shape))
        if shape.tag == "drawing_frame" and look.is_seen and any(map(self._read_object, shape)):
            return
        if not shape.tag.startswith("drawing_object"):
            self._block("heading" if shape.get("class") == "title" else None, shape, look)

    def _paper(self, shape: Element, under: Colour | None) -> Colour | None:
        name = shape.get("style-name")
        own = self._styles.of("graphic", name) or self._styles.of("presentation", name, "graphic")
        if not own:
            return under
        is_filled_by_default = shape.tag != "drawing_frame" and "fill" not in own
        found = paper(own, None if self._has_shape or is_filled_by_default else under)
        self._has_shape = self._has_shape or found != under
        return found

    def _is_outside(self, shape: Element) -> bool:
        if self._page_size is None or not all(self._page_size) or "x" not in shape.attrib:
            return False
        left, top, width, height = (points(shape.get(key)) for key in ("x", "y", "width", "height"))
        return (
            left > self._page_size[0]
            or top > self._page_size[1]
            or min(left + width, top + height) < 0
        )

    def _read_object(self, element: Element) -> bool:
        if element.tag == "drawing_object-ole":
            return objects.read(self._content(element), "object", self._composer)
        if element.tag != "drawing_object":
            return False
        if (inner := element.find("office_document")) is not None:
            return _Reader(Styles(inner), self._read, self._folder, self._composer).read(inner)
        folder = resolve(self._folder, element.get("href", ""))
        return len(folder) > len(self._folder or ".") and _read_zipped(
            self._read, folder, self._composer
        )

    def _content(self, element: Element) -> bytes:
        inline = base64.b64decode(element.findtext("office_binary-data", ""))
        return inline or self._read(resolve(self._folder, element.get("href", "")))
