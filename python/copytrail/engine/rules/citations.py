"""Strings of citations, and footnotes that only cite."""

import re

from copytrail.engine.rules.reference_lists import is_entry
from copytrail.engine.rules.sentences import Spans, joined
from copytrail.model.document import Document

_NEXT_CITATION = re.compile(r";(?<=[\da-e)];)")
_NAME = r"(?:(?:van|von|de|der|den|del|di) )*[^\W\da-z_][\w'’-]+(?:-\s+\w+)?"
_AUTHORS = rf"{_NAME}(?:,?\s+(?:and\s+|&\s+)?{_NAME}){{0,4}}(?:\s+et\s+al\.?)?"
_CITATION = rf"{_AUTHORS},?\s*\(?(?:1[6-9]|20)\d\d[a-e]?(?:[,;]\s*\d{{4}}[a-e]?)*\)?"
_STRING = rf"{_CITATION}(?:;\s*{_CITATION}){{2,}}"
_REACH = 80
_SHORT_NOTE = (
    r"(?i:\W*\d*\s*(?:see\s+|cf\.?\s+)?(?:ibid|id\.|idem|op\.? ?cit|supra|ebd|там же)\b.{0,40})"
    r"|.{0,80}\(n\.? ?\d+\).{0,20}|[\d\s]*\S*(?:://|www\.)\S*"
)


def citation_spans(document: Document) -> Spans:
    text = document.text
    spans: Spans = []
    for mark in _NEXT_CITATION.finditer(text):
        if not spans or mark.start() > spans[-1][1]:
            found = (
                re.compile(_STRING).search(
                    text, max(0, mark.start() - _REACH), mark.start() + 20 * _REACH
                )
                if ";" in text[mark.end() : mark.end() + _REACH]
                else None
            )
            spans += [found.span()] if found else []
    for start, end, kind in document.layout.blocks:
        notes = re.finditer(r"\S(?:[^\n]|\n(?!\n))*", text[start:end]) if kind == "footnote" else ()
        spans += [(start + n.start(), start + n.end()) for n in notes if _only_cites(n[0])]
    return joined(text, spans)


def _only_cites(note: str) -> bool:
    note = re.sub(r"^\d{0,3}\s*(?:See,? (?:also |e\.g\.,? )?|Cf\. )?", "", " ".join(note.split()))
    return (
        bool(re.fullmatch(_SHORT_NOTE, note))
        or all(map(is_entry, re.split(r"; (?=[A-Z]\w+ [A-Z])", note)))
        or is_entry(note)
    )
