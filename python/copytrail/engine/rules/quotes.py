"""Text inside quotation marks, and block quotations."""

import re
from collections.abc import Iterator

from copytrail._native import Pattern
from copytrail.engine.rules.sentences import joined
from copytrail.model.document import Document

# A pair of marks stays within a paragraph and this many characters, or a stray one would run on.
_LONGEST = 4000
_MOST_PARAGRAPHS = 30
_PARAGRAPH_BREAK = r"\n[ \t\r]*\n"


def _between(opening: str, marks: str, closing: str, inner: str = "") -> str:
    return rf"{opening}(?:(?!{_PARAGRAPH_BREAK})[^{marks}]{inner}){{1,{_LONGEST}}}+{closing}"


_DOUBLE = _between('["“”„](?<![A-Za-z0-9]["“”„])(?=\\S)', '"“”„', '["“”](?![A-Za-z0-9])')
# A single mark between two letters is an apostrophe.
_SINGLE = _between(r"[‘'](?=[^\W\d])", "‘’'", r"(?<!\s)[’']", r"|(?<=\w)[’'](?=\w)")
# By opening mark, so that only those in use are compiled.
_QUOTATIONS = {
    **dict.fromkeys('"”„', _DOUBLE),
    **dict.fromkeys("‘'", _SINGLE),
    "“": _DOUBLE + "|" + _between("“(?=\\s)", "“”", "”"),
    "«": _between("«(?<!\\w«)", "«»", "»"),
    "»": _between("»(?<!\\S»)(?=\\w)", "«»", "«"),
    "「": _between("「", "「」", "」"),
    "『": _between("『", "『』", "』"),
    "`": _between("``", "`'", "''", r"|'(?!')"),
}
_MARKS = Pattern(f"[{''.join(_QUOTATIONS)}]")


# Each paragraph of a long quotation opens with a mark, and only the last closes with one.
_PARAGRAPHS = (
    rf'(?>["“][^"“”]{{1,{_LONGEST}}}?\n[ \t\r]*+(?=["“]\S)){{1,{_MOST_PARAGRAPHS}}}+'
    rf'["“](?:(?!{_PARAGRAPH_BREAK})[^"“”]){{1,{_LONGEST}}}+(?<=\S)["”](?![A-Za-z0-9])'
)
# Or it is announced, and has one pair of marks that can be told apart.
_ANNOUNCED = (
    rf"“[^“”]{{1,{_LONGEST}}}”|«[^«»]{{1,{_LONGEST}}}»"
    rf"|\"[^\"]{{1,{_LONGEST}}}(?<=[.!?])\"(?= ?[(\[])"
)
# In plain text, lines that are pushed in after a colon.
_PUSHED_IN = r":[ \t\r]*\n\s*?((?:^(?:>|\t| {3,})[^\n]*\S[^\n]*\n?(?:>?[ \t\r]*\n)?)+)"


def quotation_spans(document: Document) -> list[tuple[int, int]]:
    text = document.text
    blocks = [(start, end) for start, end, kind in document.layout.blocks if kind == "quotation"]
    if "\n>" in text or "\n   " in text or "\n\t" in text:
        pushed = [found.span(1) for found in re.finditer(_PUSHED_IN, text, re.MULTILINE)]
        blocks += [span for span in pushed if _stands_out(text, *span)]
    # A style that is given to a whole essay quotes nothing.
    most = min(2 * _LONGEST, 0.9 * len(text))
    return joined(text, [*_marked(text), *(span for span in blocks if span[1] - span[0] <= most)])


def _stands_out(text: str, start: int, end: int) -> bool:
    """It is not just a paragraph whose first line is indented, like all the others."""
    lead = text[max(0, start - _LONGEST) : start - 1].rstrip().rpartition("\n")[2]
    follows_on = text[end - 2 : end].strip("\r\n") and text[end : end + 1].strip()
    return not lead[:1].isspace() and not follows_on


def _marked(text: str) -> Iterator[tuple[int, int]]:
    reached = 0
    for start in _MARKS.starts(text):
        mark, before = text[start], text[max(0, start - 1) : start]
        is_apostrophe = mark in "‘'" and before.strip() not in ("", "(", "[")
        if start < reached or is_apostrophe:
            continue
        found = re.compile(_QUOTATIONS[mark]).match(text, start)
        if not found and mark in '"“«' and not before.strip(": \n"):
            found = re.compile(_PARAGRAPHS).match(text, start)
            if not found and text[max(0, start - 5) : start].rstrip().endswith((":", ",")):
                found = re.compile(_ANNOUNCED).match(text, start)
        if found:
            yield found.span()
            reached = found.end()
