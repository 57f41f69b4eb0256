"""Word 6 to 2003. Of a file from before Word 97, only the characters are read."""

import io
import re
import struct
import zlib
from collections.abc import Iterator
from functools import partial

import olefile

from copytrail.model.details import BlockKind
from copytrail.reading.formats import MAX_EXPANDED_BYTES, PASSWORD, UnreadableError
from copytrail.reading.formats.composer import WHITE, Colour, Composer, Look
from copytrail.reading.formats.office import objects
from copytrail.reading.formats.office.conventions import Fields, kind_of_style, shaded, symbol
from copytrail.reading.formats.office.doc_file import (
    ANCHORS,
    DRAWINGS,
    STYLE,
    Properties,
    Run,
    Style,
    WordFile,
    integer,
    table_stream,
)

# Properties of a run.
_DELETED, _VANISH, _SIZE, _SCALE, _FONT, _RUN_STYLE = 0x0800, 0x083C, 0x4A43, 0x4852, 0x4A4F, 0x4A30
_COLOUR, _OLD_COLOUR, _HIGHLIGHT, _PICTURE, _SYMBOL = 0x6870, 0x2A42, 0x2A0C, 0x6A03, 0x6A09
_IS_OBJECT = 0x0856
_RUN_SHADING = 0xCA71, 0x4866
# Properties of a paragraph.
_IN_TABLE, _OUTLINE_LEVEL, _LIST, _DROP_CAP = 0x2416, 0x2640, 0x460B, 0x442C
_INDENT, _FIRST_INDENT, _PARAGRAPH_SHADING = (0x845E, 0x840F), (0x8460, 0x8411), (0xC64D, 0x442D)

_OLD_COLOURS = {1: (0, 0, 0), 8: WHITE}
_CHARACTERS = {"\t": "\t", "\x0b": "\n", "\x0e": "\n", "\x1e": "-"}
_PIECE = re.compile(r"[\0-\x1f]|[^\0-\x1f]+")
_NO_STYLE = Style("", {}, {})
_TWIPS = 20
_BELOW_TEXT = 0x4000
# A record's header, one or two digests, and then a JPEG, a PNG or a compressed metafile.
_STORED_PICTURE = re.compile(
    rb"[\x1d\x1e]\xf0(....)(?:.{17}|.{33})(?=\xff\xd8\xff|\x89PNG)|\x3d\x1a\xf0(....)(?:.{48}|.{64})\0\xfe",
    re.DOTALL,
)
# A shape that is the background, followed by its properties.
_BACKGROUND = re.compile(
    rb"\x0a\xf0\x08\0\0\0.....[\x04-\x07\x0c-\x0f]\0\0(..)\x0b\xf0....", re.DOTALL
)
_FILL_TYPE, _FILL_COLOUR = 0x180, 0x181


def extract(data: bytes, composer: Composer) -> None:
    file = olefile.OleFileIO(io.BytesIO(data))
    # A DOCX with a password is wrapped in the same container as a DOC.
    if file.exists("EncryptedPackage"):
        raise UnreadableError(PASSWORD)
    if not file.exists("WordDocument"):
        raise UnreadableError("is not a Word document; export it as PDF or DOCX")
    _Reader(file, [], composer).read()


class _Reader:
    def __init__(self, container: olefile.OleFileIO, folder: list[str], composer: Composer) -> None:
        self._container, self._folder = container, folder
        self._composer = composer
        self._stream = self._open("WordDocument")
        self._file = WordFile(self._stream, self._open(table_stream(self._stream)))
        self._pictures = self._open("Data")
        self._fields = Fields(composer)
        self._object_was_read = False

    def _open(self, name: str) -> bytes:
        path = [*self._folder, name]
        return (
            bytes(self._container.openstream(path).read()) if self._container.exists(path) else b""
        )

    def read(self) -> None:
        page = self._page()
        self._story("main", None, page)
        self._story("text boxes", None, None)
        for picture in _stored_pictures(self._stream):  # those that float
            self._composer.picture(picture)
        for name in ("footnotes", "endnotes"):
            self._composer.at_end.append(partial(self._story, name, "footnote", page))

    def _page(self) -> Colour | None:
        anchors = self._file.table(ANCHORS)
        count = len(anchors) // 30
        if any(integer(anchors, 4 * count + 4 + 26 * n + 20) & _BELOW_TEXT for n in range(count)):
            return None
        drawings = self._file.table(DRAWINGS)
        if not (found := _BACKGROUND.search(drawings)):
            return WHITE
        listed = drawings[found.end() :][: 6 * (integer(found[1]) >> 4)]
        fill = dict(struct.iter_unpack("<H4s", listed))
        return (
            None
            if integer(fill.get(_FILL_TYPE, b""))
            else _colour(fill.get(_FILL_COLOUR, b"\xff\xff\xff\0"))
        )

    def _story(self, name: str, kind: BlockKind | None, paper: Colour | None) -> None:
        self._fields = Fields(self._composer)
        with self._composer.block(kind):
            for run in self._file.story(name):
                if not _is_on(run.own.get(_DELETED), False):
                    self._run(run, paper)

    def _run(self, run: Run, paper: Colour | None) -> None:
        style = self._file.styles.get(integer(run.paragraph.get(STYLE, b"")), _NO_STYLE)
        paragraph = style.paragraph | run.paragraph
        # A cell's shading is stored with the end of its row, and is not followed.
        under = None if _is_on(paragraph.get(_IN_TABLE), False) else paper
        look = self._look(run.own, style, _shading(paragraph, _PARAGRAPH_SHADING, under))
        if inserted := run.own.get(_SYMBOL):
            self._fields.write(
                symbol(self._font(inserted), integer(inserted, 2)) * len(run.text), look
            )
            return
        for piece in _PIECE.findall(run.text):
            if piece >= " " or piece in _CHARACTERS:
                self._fields.write(_CHARACTERS.get(piece, piece), look)
            elif piece in "\r\x07\x0c":
                self._end_paragraph(style, paragraph)
            elif piece == "\x13":
                self._fields.begin()
            elif piece == "\x14":
                self._fields.end_code(look)
                self._object_was_read = look.is_seen and self._read_object(run.own)
            elif piece == "\x15":
                self._fields.end(look)
                self._object_was_read = False
            elif (
                piece == "\x01"
                and _PICTURE in run.own
                and look.is_seen
                and not self._object_was_read
            ):
                at = integer(run.own[_PICTURE], size=4)
                for picture in _stored_pictures(
                    self._pictures[at : at + integer(self._pictures, at, 4)]
                ):
                    self._composer.picture(picture)

    def _end_paragraph(self, style: Style, own: Properties) -> None:
        if integer(own.get(_DROP_CAP, b"")) & 7:
            return
        is_heading = integer(own.get(_OUTLINE_LEVEL, b"\x09")) < 9
        kind = kind_of_style(style.name.partition(",")[0]) or ("heading" if is_heading else None)
        is_plain = not integer(own.get(_LIST, b"")) and _length(own, _FIRST_INDENT) >= 0
        self._composer.end_paragraph(
            "table" if _is_on(own.get(_IN_TABLE), False) else kind,
            _length(own, _INDENT) if is_plain else None,
        )

    def _read_object(self, own: Properties) -> bool:
        if _IS_OBJECT not in own:
            return False
        folder = [*self._folder, "ObjectPool", f"_{integer(own.get(_PICTURE, b''), size=4)}"]
        if not self._container.exists([*folder, "WordDocument"]):
            return objects.read_stored(self._container, folder, self._composer)
        _Reader(self._container, folder, self._composer).read()
        return True

    def _look(self, direct: Properties, style: Style, paper: Colour | None) -> Look:
        of_run = self._file.styles.get(integer(direct.get(_RUN_STYLE, b"\xff\xff")), _NO_STYLE).run
        found = style.run | of_run | direct
        is_off = False
        for level in (style.run, of_run, direct):
            is_off = _is_on(level.get(_VANISH), is_off)
        nearest = next(
            (level for level in (direct, of_run) if _COLOUR in level or _OLD_COLOUR in level), found
        )
        old_colour = _OLD_COLOURS.get(integer(nearest.get(_OLD_COLOUR, b"")))
        highlight = integer(found.get(_HIGHLIGHT, b""))
        return Look(
            colour=_colour(nearest[_COLOUR]) if _COLOUR in nearest else old_colour,
            paper=_OLD_COLOURS.get(highlight)
            if highlight
            else _shading(found, _RUN_SHADING, paper),
            size=integer(found.get(_SIZE, b"\x14"))
            / 2
            * min(1, integer(found.get(_SCALE, b"\x64")) / 50),
            is_off=is_off,
            font=self._font(found.get(_FONT, b"")),
        )

    def _font(self, operand: bytes) -> str:
        return "".join(self._file.fonts[integer(operand) :][:1])


def _is_on(switch: bytes | None, inherited: bool) -> bool:
    return {b"\0": False, b"\1": True, b"\x81": not inherited}.get(switch or b"", inherited)


def _length(properties: Properties, codes: tuple[int, int]) -> float:
    operand = properties.get(codes[0]) or properties.get(codes[1], b"")
    return int.from_bytes(operand, "little", signed=True) / _TWIPS


def _colour(operand: bytes) -> Colour | None:
    return (operand[0], operand[1], operand[2]) if operand[3:4] == b"\0" else None


def _shading(properties: Properties, codes: tuple[int, int], under: Colour | None) -> Colour | None:
    if exact := properties.get(codes[0]):
        pattern = integer(exact, 8) % 0xFFFF
        return (
            None if pattern > 1 else shaded(_colour(exact[4:8]), _colour(exact[:4]), pattern, under)
        )
    return None if integer(properties.get(codes[1], b"")) % 0xFFFF else under


def _stored_pictures(data: bytes) -> Iterator[bytes]:
    for found in _STORED_PICTURE.finditer(data):
        size = 1 if found[1] else 2
        picture = data[found.end() : found.end(size) + integer(found[size], size=4)]
        try:
            yield (
                picture
                if found[1]
                else zlib.decompressobj().decompress(picture, MAX_EXPANDED_BYTES // 10)
            )
        except zlib.error:
            continue
