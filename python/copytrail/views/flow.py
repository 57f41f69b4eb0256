"""Lets text flow as paragraphs: the line ends and hyphens of a page's width go."""

import re
from bisect import bisect_left

_LINE_END = re.compile(r"(?:(?<=[^\W\d])[-\u00ad\u2010])?[^\S\n]*(?<![^\S\n]{40})\n\s*")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])[-\u00ad\u2010][^\S\n]*\n\s*(?=[^\W\dA-Z])")
_ITEM = re.compile(r"[•▪◦*–-]\s|\(?\d{1,2}[.)]\s|\[\d+\]")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]{2}")
# In characters. No page is wider, so such a line is a whole paragraph.
_WIDEST_LINE = 160


def unbroken(excerpt: str) -> str:
    return _BROKEN_WORD.sub("", excerpt) if "\n" in excerpt else excerpt


class Flow:
    def __init__(self, text: str) -> None:
        self._text = text
        self._lowered = text.lower()
        lengths = sorted(length for line in text.split("\n") if (length := len(line)) > 15)
        self._full = 0.7 * lengths[len(lengths) // 2] if lengths else _WIDEST_LINE
        self._ends = [(*end.span(), self._in_place_of(end)) for end in _LINE_END.finditer(text)]

    def show(self, start: int, end: int) -> str:
        """Neighbouring spans fit together as the whole would."""
        parts, reached = [], start
        for place in range(max(0, bisect_left(self._ends, (start,)) - 1), len(self._ends)):
            first, last, shown = self._ends[place]
            if first >= end:
                break
            if last > start:
                parts += [self._text[reached:first], shown if first >= start else ""]
                reached = last
        return "".join(parts) + self._text[reached:end]

    def _in_place_of(self, ending: re.Match[str]) -> str:
        text, (start, end) = self._text, ending.span()
        hyphen, following = ending[0].strip(), text[end : end + 30]
        if ending[0].count("\n") > 1 or not following:
            return f"{hyphen}\n\n" if following else hyphen
        if hyphen:
            before = re.search(r"\w*\Z", text[max(0, start - 30) : start])
            after = re.match(r"\w*", following)
            assert before and after
            is_compound = hyphen == "-" and f"{before[0]}-{after[0]}".lower() in self._lowered
            return "" if following[0].islower() and not is_compound else hyphen
        length = start - text.rfind("\n", max(0, start - 2 * _WIDEST_LINE), start) - 1
        if length > _WIDEST_LINE and not following[0].islower():
            return "\n"
        if _UNSPACED.match(text[start - 1 : start] + following):
            return ""
        is_full = length >= max(self._full, 25) and not _ITEM.match(following)
        return " " if is_full else "\n"
