"""DOCX, read run by run, since no library tells which text a reader can see."""

import posixpath
import zipfile
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element, fromstring

from copytrail.model.details import Layout
from copytrail.model.notice import Notice
from copytrail.reading.formats import Extracted, UnreadableError
from copytrail.reading.formats.package import open_package

# Deleted and moved-away text, the second copy of each text box, and phonetic guides.
_SKIPPED = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# In half points.
_SMALLEST_LEGIBLE = 8
_NEARLY_WHITE = 0xF0
# So little text beside so many bytes of pictures suggests photographed pages.
_FEW_CHARACTERS = 600
_LARGE_PICTURES = 20_000

Look = dict[str, str]


def extract(data: bytes) -> Extracted:
    package = open_package(data)
    main = _related(package, "", "officeDocument")
    body = _part(package, main)
    if body is None or body.tag != "document":
        raise UnreadableError("is not a Word document; export it as PDF or DOCX")
    reader = _Reader(_part(package, _related(package, main, "styles")))
    surroundings = _Surroundings(coloured=_is_colour(_value(body.find("background"), "color")))
    for part in (
        body,
        *(_part(package, _related(package, main, n)) for n in ("footnotes", "endnotes")),
    ):
        if part is not None:
            reader.visit(part, surroundings)
    result, notes = reader.result(), []
    pictures = sum(part.file_size for part in package.infolist() if "/media/" in part.filename)
    if len(result.text) < _FEW_CHARACTERS and pictures > _LARGE_PICTURES:
        notes.append("Not checked: its pictures. It has little text, and they may be pages.")
    if body.find(".//altChunk") is not None:
        notes.append("Not checked: a part embedded in another format. Save it again in Word.")
    return replace(result, notices=tuple(Notice("partly-read", note) for note in notes))


def _part(package: zipfile.ZipFile, name: str) -> Element | None:
    """Without namespaces, which differ between the transitional and strict formats."""
    if name not in package.NameToInfo:
        return None
    root = fromstring(package.read(name))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
    return root


def _related(package: zipfile.ZipFile, part: str, kind: str) -> str:
    folder, name = posixpath.split(part)
    relations = _part(package, posixpath.join(folder, "_rels", f"{name}.rels"))
    for relation in () if relations is None else relations:
        if relation.get("Type", "").endswith(f"/{kind}"):
            return posixpath.normpath(posixpath.join(folder, relation.get("Target", ""))).lstrip(
                "/"
            )
    return (
        "word/document.xml" if kind == "officeDocument" else posixpath.join(folder, f"{kind}.xml")
    )


def _value(element: Element | None, attribute: str = "val") -> str:
    return "" if element is None else element.get(attribute, "")


def _is_white(colour: str) -> bool:
    try:
        return len(colour) == 6 and min(bytes.fromhex(colour)) >= _NEARLY_WHITE
    except ValueError:
        return False


def _is_colour(fill: str) -> bool:
    return fill not in ("", "auto", "none", "white") and not _is_white(fill)


def _look(*properties: Element | None) -> Look:
    """The properties that decide whether text can be seen."""
    return {
        child.tag: child.get("fill" if child.tag == "shd" else "val", "true")
        for group in properties
        for child in (() if group is None else group)
        if child.tag in ("vanish", "color", "sz", "shd", "highlight")
    }


@dataclass(frozen=True)
class _Surroundings:
    look: Look = field(default_factory=dict)
    coloured: bool = False
    """White text may be legible here."""


class _Reader:
    def __init__(self, styles: Element | None) -> None:
        root = Element("styles") if styles is None else styles
        self._styles = {style.get("styleId", ""): style for style in root.iter("style")}
        self._defaults = _look(root.find("docDefaults/rPrDefault/rPr"))
        self._default_style = _value(root.find("style[@type='paragraph'][@default='1']"), "styleId")
        self._visible: list[str] = []
        self._hidden: list[str] = []
        self._floating: list[tuple[Element, _Surroundings]] = []
        self._was_hidden = False

    def result(self) -> Extracted:
        """Hidden text goes last, where it can't interrupt the passages that a reader sees."""
        text, spans = "".join(self._visible), []
        for piece in filter(None, map(str.strip, self._hidden)):
            if any(map(str.isalnum, piece)):
                spans.append((len(text), len(text) + len(piece)))
                text += piece + "\n\n"
        return Extracted(text, Layout(hidden=tuple(spans)))

    def visit(self, element: Element, around: _Surroundings) -> None:
        for child in element:
            if child.tag == "p":
                self._paragraph(child, around)
            elif child.tag == "r":
                style = self._style(_value(child.find("rPr/rStyle")))
                self.visit(
                    child, replace(around, look=around.look | style | _look(child.find("rPr")))
                )
            elif child.tag == "t":
                self._write(child.text or "", around)
            elif child.tag in _CHARACTERS:
                self._visible.append(_CHARACTERS[child.tag])
            elif child.tag == "txbxContent":
                self._floating.append((child, _Surroundings(coloured=True)))
            elif child.tag in ("tbl", "tc"):
                # A table's style can shade its cells in ways that are not followed here.
                styled = _value(child.find("tblPr/tblStyle")) not in ("", "TableGrid")
                fills = (_value(child.find(f"{name}/shd"), "fill") for name in ("tblPr", "tcPr"))
                coloured = around.coloured or styled or any(map(_is_colour, fills))
                self.visit(child, replace(around, coloured=coloured))
            elif child.tag not in _SKIPPED:
                self.visit(child, around)

    def _paragraph(self, paragraph: Element, around: _Surroundings) -> None:
        style = self._style(_value(paragraph.find("pPr/pStyle")) or self._default_style)
        look = self._defaults | style | _look(paragraph.find("pPr"))
        self.visit(paragraph, replace(around, look=look))
        self._visible.append("\n\n")
        self._was_hidden = False
        boxes, self._floating = self._floating, []
        for box, surroundings in boxes:
            self.visit(box, surroundings)

    def _style(self, name: str) -> Look:
        look: Look = {}
        for _ in range(20):  # styles can be based on one another in a circle
            style = self._styles.get(name)
            if style is None:
                break
            look = _look(style.find("pPr"), style.find("rPr")) | look
            name = _value(style.find("basedOn"))
        return look

    def _write(self, text: str, around: _Surroundings) -> None:
        look = around.look
        vanished = look.get("vanish", "0") not in ("0", "false", "off")
        tiny = look.get("sz", "").isdecimal() and int(look["sz"]) < _SMALLEST_LEGIBLE
        backed = around.coloured or any(_is_colour(look.get(n, "")) for n in ("shd", "highlight"))
        white = _is_white(look.get("color", "")) and not backed
        hidden = vanished or tiny or white
        if hidden and self._was_hidden:
            self._hidden[-1] += text
        elif hidden:
            self._hidden.append(text)
        # White letters still take up room, and are used in place of spaces.
        takes_room = not vanished and (not tiny or any(map(str.isspace, text)))
        if not hidden or takes_room:
            self._visible.append(" " if hidden else text)
        self._was_hidden = hidden
