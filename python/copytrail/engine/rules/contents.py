"""Tables of contents: short lines that end in rising page numbers."""

import re
from itertools import pairwise

from copytrail._native import Pattern
from copytrail.engine.rules.sentences import Spans, joined
from copytrail.model.document import Document

_LINE_END = Pattern(r"[0-9][ \t\r]*(?:\n|\z)")
_ENTRY = r"\s*(?P<title>\S.*?)(?P<leader>[\s.…·_]*[\s.…·_])(?P<page>\d{1,4})\s*"
_LONGEST_LINE = 250
_MOST_WORDS = 20
# Between two entries there may be a wrapped line, or one with a Roman number.
_WIDEST_GAP = 200
_FEWEST_WITH_LEADERS, _FEWEST = 3, 6


def contents_spans(document: Document) -> Spans:
    text, spans = document.text, []
    for start, end, kind in document.layout.blocks:
        lines = re.finditer(r"\S[^\n]*", text[start:end]) if kind == "contents" else ()
        spans += [(start + m.start(), start + m.end()) for m in lines if _is_title(m[0])]
    runs: list[list[re.Match[str]]] = [[]]
    for ending in _LINE_END.starts(text):
        start = text.rfind("\n", max(0, ending - _LONGEST_LINE), ending) + 1
        if ending - start > _LONGEST_LINE:
            continue
        entry = re.compile(_ENTRY).fullmatch(text, start, ending + 1)
        if entry and _is_title(entry["title"]):
            gap = text[runs[-1][-1].end() : start] if runs[-1] else ""
            if len(gap) > _WIDEST_GAP or not all(
                map(_is_title, gap.split("\n")) if gap.strip() else ()
            ):
                runs.append([])
            runs[-1].append(entry)
    return joined(
        text, spans + [(run[0].start(), run[-1].end()) for run in runs if _is_contents(run)]
    )


def _is_title(line: str) -> bool:
    words = re.findall(r"\w+", line)
    return len(words) <= _MOST_WORDS and 2 * sum(map(str.isdecimal, words)) <= len(words) + 2


def _is_contents(run: list[re.Match[str]]) -> bool:
    pages = [int(entry["page"]) for entry in run]
    falls = sum(y < x for x, y in pairwise(pages))
    leaders = sum(len(entry["leader"].replace(" ", "")) > 2 for entry in run)
    numbered = sum(
        bool(re.match(r"(\w+ )?\d+(\.\d+)*\.?\s+[^\W\d]", entry["title"])) for entry in run
    )
    is_listed = len(run) >= _FEWEST and 3 * numbered >= len(run)
    return (leaders >= _FEWEST_WITH_LEADERS or is_listed) and 6 * falls < len(run)
