"""The statements that journals ask of authors: who did what, and what interests they have."""

import re

from copytrail._native import Pattern
from copytrail.engine.rules.sentences import Spans, joined, sentences_at

_HEADINGS = Pattern(
    r"author[s'’ ]+contribution|(?:conflicts? of|conflicting|competing) interests?[ \t\r]*[\n.:]"
)
# In characters after the heading.
_SECTION, _LONGEST_HEADING = 800, 45
# A statement is about the authors, whom it calls so or by their initials. Other prose counts.
_ABOUT_THE_AUTHORS = (
    r"\b(?i:(?:the|all|both|no) authors?)\b"
    r"|\b[A-Z]{2,4}(?:,| and) [A-Z]{2,4}\b|\b(?:Dr|Prof)\w*\.? [A-Z]"
)


def statement_spans(text: str, lowered: str) -> Spans:
    spans = []
    for at in _HEADINGS.starts(lowered):
        before = lowered[max(0, at - 20) : at].rpartition("\n")[2]
        if before.strip("0123456789. ") in ("", "declaration of"):
            for start, end in sentences_at(text, range(at, min(len(text), at + _SECTION), 20)):
                is_heading = start <= at and end - start < _LONGEST_HEADING
                if not is_heading and not re.search(_ABOUT_THE_AUTHORS, text[start:end]):
                    break
                spans.append((start, end))
    return joined(text, spans)
