"""Finds reference lists. Only what looks like a reference is taken, whatever the heading says."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from copytrail._native import Pattern, is_published
from copytrail.engine.rules.reference_lists import entries_from, is_entry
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
# The last digits of a year in any calendar, or an address.
_DATE = Pattern(r"\d{4}|\d[年년]|תש\w?[\"״]|://")
# Without a heading, a list has this many entries in a row, and two say where they were published.
_FEWEST_ENTRIES = 3
_LONGEST_ENTRY = 700
_LONG_TITLE, _LONG_TITLE_WORDS = re.compile(r"(?:[^.?!。]|\.(?=\d)){50,}+"), 18
# What follows a title: a number or a publisher, with its marks.
_AS_PUBLISHED = re.compile(
    r"[–‑:：().\]-](?:(?<=\d[–‑:(-]) ?\d|(?<=[)\].]) ?\d|(?<=:)//|(?<=[:：]) ?[^\W\da-z])"
)


def reference_spans(text: str) -> Spans:
    return joined(text, chain(headed := _headed(text), _unheaded(text, headed)))


def without_long_titles(text: str, references: Spans) -> Iterator[tuple[int, int]]:
    """The parts for which no source need be sought. A long title may be a copied sentence."""
    for start, end in references:
        for title in _LONG_TITLE.finditer(text, start, end):
            words = title[0].split()
            is_long = len(words) >= _LONG_TITLE_WORDS or len(title[0]) > 8 * len(words) + 40
            if is_long and 4 * title[0].count(",") < len(words) and "/" not in words[0]:
                yield start, title.start()
                start = title.end()
        yield start, end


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
            entries = list(entries_from(text, end))
            spans += [(start, end), *entries] if entries else []
    return spans


def _unheaded(text: str, headed: Spans) -> Iterator[tuple[int, int]]:
    dates, reached = _DATE.starts(text), 0
    for date, third in zip(dates, dates[_FEWEST_ENTRIES - 1 :], strict=False):
        if date < reached or third - date > 2 * _LONGEST_ENTRY:
            continue
        place = bisect_right(headed, (date, len(text)))
        is_taken = place and date < headed[place - 1][1]
        if is_taken or not _AS_PUBLISHED.search(text, max(0, date - 120), date + 250):
            continue
        start = _entry_start(text, date)
        if start is not None and start >= reached and _starts_list(text, start):
            run = list(entries_from(text, start))
            yield from (*_heading_above(text, run[0][0]), *run)
            reached = run[-1][1]
        else:
            reached = max(date, text.find("\n", date, date + _LONGEST_ENTRY))


def _entry_start(text: str, date: int) -> int | None:
    """The start of the line, or of those above it that it carries on."""
    earliest = max(0, date - _LONGEST_ENTRY // 2)
    breaks = re.compile(r"\n[ \t\r]*\n|[.:\d/)]\r?\n|\A").finditer(text, earliest, date)
    return max((found.end() for found in breaks), default=None)


def _starts_list(text: str, start: int) -> bool:
    entries = (text[first:end] for first, end in entries_from(text, start, most_misses=1))
    first = list(islice(filter(is_entry, entries), 2 * _FEWEST_ENTRIES))
    return len(first) >= _FEWEST_ENTRIES and sum(map(is_published, first)) >= 2


def _heading_above(text: str, start: int) -> Spans:
    earliest = max(0, start - 80)
    line = re.search(r"\n([^\n.!?。]{2,40})\s*\n\s*\Z", text[earliest:start])
    return [(earliest + line.start(1), earliest + line.end(1))] if line else []
