"""ODT, RTF and EPUB, through anydoc. Its `to_document` has no way to its hosted OCR."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator

import anydoc

from copytrail.reading.formats import PASSWORD, Extracted, UnreadableError
from copytrail.reading.formats.package import open_package

# anydoc would give a reviewer's comments in an ODT, and tracked deletions in an RTF, as text.
_ODT_COMMENT = re.compile(rb"<office:annotation(?:\s[^>]*)?(?<!/)>.*?</office:annotation>", re.S)
_RTF_INNERMOST_GROUP = re.compile(rb"(?<!\\)\{(?:[^{}\\]++|\\.)*+\}", re.S)
_RTF_DELETED = re.compile(rb"(?<!\\)\\deleted(?![a-z0]).*?(?=\\deleted0|\\plain|\}\Z)", re.S)


def extract_rtf(data: bytes) -> Extracted:
    if b"\\deleted" in data:
        data = _RTF_INNERMOST_GROUP.sub(lambda group: _RTF_DELETED.sub(b"", group[0]), data)
    return _extract(data, "rtf")


def extract_odt(data: bytes) -> Extracted:
    package, cleaned = open_package(data), io.BytesIO()
    with zipfile.ZipFile(cleaned, "w") as copy:
        for name in dict.fromkeys(package.namelist()):
            if name == "mimetype" or name.endswith(".xml"):
                copy.writestr(name, _ODT_COMMENT.sub(b"", package.read(name)))
    if "encrypted-package" in package.NameToInfo:
        raise UnreadableError(PASSWORD)
    return _extract(cleaned.getvalue(), "odt")


def extract_epub(data: bytes) -> Extracted:
    if "META-INF/rights.xml" in open_package(data).NameToInfo:
        raise UnreadableError("is protected by DRM")
    return _extract(data, "epub")


def _extract(data: bytes, kind: anydoc.Format) -> Extracted:
    try:
        document = anydoc.to_document(data, kind)
    except anydoc.EncryptedError as error:
        raise UnreadableError(PASSWORD) from error
    except anydoc.ConvertError as error:
        raise UnreadableError(f"is not a readable {kind.upper()} file: {error}") from error
    blocks = [*document.blocks, *(block for note in document.notes for block in note.blocks)]
    return Extracted("".join(f"{text}\n\n" for text in _paragraphs(blocks) if text.strip()))


def _paragraphs(blocks: Iterable[anydoc.Block]) -> Iterator[str]:
    for block in blocks:
        yield block.text or _inline(block.content or [])
        yield from _paragraphs(block.blocks or [])
        for item in block.list.items if block.list else []:
            yield from _paragraphs(item.blocks)
        for row in block.table.grid if block.table else []:
            for slot in row:
                yield from _paragraphs(slot.cell.blocks if slot.cell else [])


def _inline(content: Iterable[anydoc.Inline]) -> str:
    return "".join(
        "\n" if part.kind == "line_break" else part.text or _inline(part.content or [])
        for part in content
    )
