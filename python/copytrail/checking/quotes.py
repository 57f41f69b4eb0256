"""Text inside quotation marks."""

import re

# A quotation stays within a paragraph and this many characters, so a stray mark can't swallow more.
_LONGEST = 4000
_PARAGRAPH_BREAK = r"\n[ \t\r]*\n"


def _between(opening: str, marks: str, closing: str, inner: str = "") -> str:
    return rf"{opening}(?:(?!{_PARAGRAPH_BREAK})[^{marks}]{inner}){{1,{_LONGEST}}}+{closing}"


_QUOTATION = re.compile(
    "|".join(
        [
            _between('["“”„](?<![A-Za-z0-9]["“”„])(?=\\S)', '"“”„', '["“”](?![A-Za-z0-9])'),
            _between("“(?=\\s)", "“”", "”"),
            _between("«(?<!\\w«)", "«»", "»"),
            _between("»(?<!\\S»)(?=\\w)", "«»", "«"),
            _between("「", "「」", "」"),
            _between("『", "『』", "』"),
            _between("``", "`'", "''", r"|'(?!')"),
            # A single mark between two letters is an apostrophe.
            _between(
                r"[‘'](?<![^\s(\[][‘'])(?=[^\W\d])", "‘’'", r"(?<!\s)[’']", r"|(?<=\w)[’'](?=\w)"
            ),
        ]
    )
)
_OPENING = re.compile("[\"“”„«»「『`‘']")


def quotation_spans(text: str) -> list[tuple[int, int]]:
    spans, reached = [], 0
    for mark in _OPENING.finditer(text):
        if mark.start() >= reached and (found := _QUOTATION.match(text, mark.start())):
            spans.append(found.span())
            reached = found.end()
    return spans
