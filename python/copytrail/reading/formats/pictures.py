"""Photographs and scans, alone or inside another file."""

import struct
from collections.abc import Iterator

from PIL import Image

from copytrail.model.notice import NoticeCode
from copytrail.reading.formats import NoDocumentError, UnreadableError
from copytrail.reading.formats.composer import Composer
from copytrail.reading.formats.ocr import Paragraph, Recognised, Word, looks_like_text, opened

_NO_PICTURE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)
_EMF_TEXT = 84


def extract(data: bytes, composer: Composer) -> None:
    try:
        pages = opened(data)
    except _NO_PICTURE as error:
        raise NoDocumentError("is not a picture that can be opened") from error
    fates = [_read(page, composer) for page in pages]
    if not composer.position:
        if not any(map(looks_like_text, pages)):
            raise NoDocumentError("is a picture in which no text was found")
        raise UnreadableError(f"is a picture of text; {composer.ocr.remedy}")
    composer.note("ocr", "Read by OCR, which can misread words: the whole picture.")
    if any("needs-ocr" in fate for fate in fates):
        composer.note("needs-ocr", f"Not checked: part of the picture; {composer.ocr.remedy}.")


def read_embedded(data: bytes, composer: Composer) -> set[NoticeCode]:
    if data[40:44] == b" EMF":
        words = [
            Word(word, 100, 0, 0, 0, 0) for line in _drawn_lines(data) for word in line.split()
        ]
        if words and Paragraph([words]).is_prose:
            with composer.block(None):
                composer.write("\n".join(_drawn_lines(data)))
        return set()
    try:
        pages = [page for page in opened(data) if looks_like_text(page)]
    except _NO_PICTURE:
        return set()
    return {code for page in pages for code in _read(page, composer)}


def _read(page: Image.Image, composer: Composer) -> set[NoticeCode]:
    found = composer.recognise(page)
    if found is None:
        return {"needs-ocr"}
    _write(found, composer)
    fate: set[NoticeCode] = {"ocr"} if found.paragraphs else set()
    return fate | {"needs-ocr"} if found.is_incomplete else fate


def _write(found: Recognised, composer: Composer) -> None:
    for paragraph in found.paragraphs:
        with composer.block(None):
            start = composer.position
            composer.write(
                "\n".join(" ".join(word.text for word in line) for line in paragraph.lines)
            )
            composer.mark_recognised(start)


def _drawn_lines(metafile: bytes) -> Iterator[str]:
    """What Word pastes "as a picture" is a list of drawing commands, with the text in them."""
    at, line, last_y = 0, "", None
    while at + 52 <= len(metafile):
        kind, size = struct.unpack_from("<II", metafile, at)
        if kind == _EMF_TEXT:
            y, length, offset = struct.unpack_from("<iII", metafile, at + 40)
            if y != last_y and line:
                yield line
                line = ""
            line += metafile[at + offset : at + min(size, offset + 2 * length)].decode(
                "utf-16-le", "replace"
            )
            last_y = y
        at += max(size, 8)
    yield line
