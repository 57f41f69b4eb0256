"""Word 97 to 2003, through office-oxide, which leaves tracked deletions out."""

import json
from collections.abc import Iterator
from typing import Any

import office_oxide

from copytrail.reading.formats import PASSWORD, Extracted, UnreadableError


def extract(data: bytes) -> Extracted:
    # A DOCX with a password is wrapped in the same container as a DOC.
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableError(PASSWORD)
    try:
        tree = json.loads(office_oxide.Document.from_bytes(data, "doc").to_ir_json())
    except office_oxide.OfficeOxideError as error:
        locked = any(word in str(error).lower() for word in ("encrypt", "password"))
        cause = PASSWORD if locked else f"is damaged or not a Word document ({error})"
        raise UnreadableError(cause) from error
    return Extracted("".join(_text([section["elements"] for section in tree["sections"]])))


def _text(node: Any) -> Iterator[str]:
    if isinstance(node, list):
        for child in node:
            yield from _text(child)
    elif isinstance(node, dict) and node.get("marker") != "comment":
        kind = node.get("type")
        if kind == "text":
            yield node["text"]
        else:
            yield from _text(list(node.values()))
            yield {"paragraph": "\n\n", "heading": "\n\n", "line_break": "\n"}.get(kind or "", "")
