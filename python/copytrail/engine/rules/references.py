"""Finds reference lists. Only what looks like a reference is taken, whatever the heading says."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, pairwise

from copytrail._native import Pattern
from copytrail.engine.rules.sentences import Spans, joined

_TITLES = (
    "references?(?: cited)?|reference list|list of references|(?:selected )?bibliography"
    "|works? (?:cited|consulted)|literature(?: cited)?|sources|citations"
    "|literatur(?:verzeichnis)?|quellen(?:verzeichnis)?|bibliogra(?:phie|f[ií]a|fie)"
    "|r[ée]f[ée]rences(?: bibliographiques)?|refer[eê]ncias(?: bibliogr[áa]ficas)?|literatura"
    "|kaynak(?:ça|lar)|tài liệu tham khảo|(?:список (?:использованной )?)?литератур[аы]"
    "|библиография|βιβλιογραφία|参考文献|參考文獻|引用文献|참고 ?문헌|المراجع|ביבליוגרפיה|מקורות"
    "|บรรณานุกรม|เอกสารอ้างอิง|संदर्भ(?: सूची)?"
)
_HEADING = re.compile(
    rf"[\s#*_]*(?:\\\w+\*?\{{)?(?:[\divx]+\.?\s+)?(?:{_TITLES})[\s:：.*_}}#–-]*"
    r"|\s*\\begin\{thebibliography\}.*",
)
# Each starts a search. A book with a list for every chapter has fewer.
_MOST_HEADINGS = 300
_LINE_END = Pattern(r"[\r\n]")
_LONGEST_HEADING = 50
_YEAR_START = Pattern("[12][09][0-9]")
_YEAR = re.compile(r"[12](?<!\d\d)[09]\d\d(?!\d)")
# Without a heading, a list has this many entries in a row, and most say where they were published.
_FEWEST_ENTRIES = 3
_LONGEST_ENTRY = 700
_AS_PUBLISHED = re.compile(
    r"\d\s?[–-]\s?\d|\d\(\d|://|\) \d|Press|Publish|Journal|Proc|pp\.| с\.|NXB|Verlag|出版"
)


def reference_spans(text: str) -> Spans:
    return joined(text, chain(headed := _headed(text), _unheaded(text, headed)))


def _entries_from(text: str, start: int) -> Iterator[tuple[int, int]]:
    # Its patterns are slow to compile, and most documents have no list.
    from copytrail.engine.rules.reference_entries import entries_from

    return entries_from(text, start)


def _headed(text: str) -> Spans:
    spans: Spans = []
    headings = 0
    for before, end in pairwise([-1, *_LINE_END.starts(text)]):
        start = before + 1
        is_short = 1 < end - start <= _LONGEST_HEADING
        if (
            is_short
            and _HEADING.fullmatch(text[start:end].lower())
            and (not spans or start >= spans[-1][1])
        ):
            if (headings := headings + 1) > _MOST_HEADINGS:
                break
            entries = list(_entries_from(text, end))
            spans += [(start, end), *entries] if entries else []
    return spans


def _unheaded(text: str, headed: Spans) -> Iterator[tuple[int, int]]:
    years = [at for at in _YEAR_START.starts(text) if _YEAR.match(text, at)]
    reached = 0
    for year, third in zip(years, years[_FEWEST_ENTRIES - 1 :], strict=False):
        if year < reached or third - year > 2 * _LONGEST_ENTRY:
            continue
        place = bisect_right(headed, (year, len(text)))
        if (place and year < headed[place - 1][1]) or not _AS_PUBLISHED.search(
            text, max(0, year - 120), year + 250
        ):
            continue
        start = _entry_start(text, year)
        run = _run_from(text, start) if start is not None and start >= reached else []
        if run:
            yield from (*_heading_above(text, run[0][0]), *run)
            reached = run[-1][1]
        else:
            reached = max(year, text.find("\n", year, year + _LONGEST_ENTRY))


def _entry_start(text: str, year: int) -> int | None:
    """The start of the line, or of those above it that it carries on."""
    earliest = max(0, year - _LONGEST_ENTRY // 2)
    starts = [
        found.end()
        for found in re.compile(r"\n[ \t\r]*\n|[.:\d/]\r?\n|\A").finditer(text, earliest, year)
    ]
    return starts[-1] if starts else None


def _run_from(text: str, start: int) -> Spans:
    from copytrail.engine.rules.reference_entries import is_published

    run: Spans = []
    for first, last in _entries_from(text[start : start + 3 * _LONGEST_ENTRY], 0):
        if text[start + (run[-1][1] if run else 0) : start + first].strip():
            break
        run.append((first, last))
    entries = [text[start + first : start + last] for first, last in run]
    if (
        sum(bool(_YEAR.search(entry)) for entry in entries) < _FEWEST_ENTRIES
        or sum(map(is_published, entries)) < 2
    ):
        return []
    return list(_entries_from(text, start))


def _heading_above(text: str, start: int) -> Spans:
    earliest = max(0, start - 80)
    line = re.search(r"\n([^\n.!?。]{2,40})\s*\n\s*\Z", text[earliest:start])
    return [(earliest + line.start(1), earliest + line.end(1))] if line else []
