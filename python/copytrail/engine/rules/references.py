"""Finds reference lists. Only what looks like a reference is taken, whatever the heading says."""

import re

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
    rf"[\s#*_]*(?:\\\w+\*?\{{)?(?:[\divx]+\.?\s+)?(?:{_TITLES})[\s:：.*_}}#]*"
    r"|\s*\\begin\{thebibliography\}.*",
)
# Each starts a search. A book with a list for every chapter has fewer.
_MOST_HEADINGS = 300
_SHORT_LINE = re.compile(r"[\r\n]([^\r\n]{2,50})(?=[\r\n])")


def reference_spans(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    headings = 0
    for line in _SHORT_LINE.finditer(f"\n{text}"):
        start, end = line.start(1) - 1, line.end(1) - 1
        if _HEADING.fullmatch(line[1].lower()) and (not spans or start >= spans[-1][1]):
            if (headings := headings + 1) > _MOST_HEADINGS:
                break
            # Its patterns are slow to compile, and most documents have no list.
            from copytrail.engine.rules.reference_entries import entries_from

            entries = list(entries_from(text, end))
            for first, last in [(start, end), *entries] if entries else []:
                if spans and not text[spans[-1][1] : first].strip():
                    first = spans.pop()[0]
                spans.append((first, last))
    return spans
