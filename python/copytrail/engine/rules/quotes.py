"""Text inside quotation marks."""

import re

# A quotation stays within a paragraph and this many characters, so a stray mark can't swallow more.
_LONGEST = 4000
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
_OPENING = re.compile(r"[\"“”„«»「『`‘'](?<![^\s(\[][‘'])")


def quotation_spans(text: str) -> list[tuple[int, int]]:
    spans, reached = [], 0
    for mark in _OPENING.finditer(text):
        start = mark.start()
        if start >= reached and (found := re.compile(_QUOTATIONS[mark[0]]).match(text, start)):
            spans.append(found.span())
            reached = found.end()
    return spans
