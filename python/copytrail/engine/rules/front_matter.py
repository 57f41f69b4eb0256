"""Title pages, declarations and publishers' notices. Prose on a title page counts."""

import re

from copytrail._native import Pattern
from copytrail.engine.rules.sentences import Spans, joined, sentences_at

# In characters.
_TITLE_PAGE, _LONGEST_LINE = 2500, 160
_FEWEST_LINES = 3
_LABEL = re.compile(r"[^\W\d][\w .'’/()-]{1,30}[:：]")
_TITLE_PAGE_WORDS = Pattern(
    "universi|college|school|department|faculty|institut|student|submitted|supervis|professor"
    "|instructor|course|module|assignment|thesis|@"
    "|trường|khoa |sinh viên|университет|кафедра|大学|学院|جامعة"
)
_FORMULA = (
    # A declaration.
    r"\b(?:i|we)\b.{0,60}\b(?:declare|certify|confirm|pledge|understand|am aware|have read)\b"
    r".{0,200}(?:own (?:\w+ )?work|original work|plagiari"
    r"|been submitted|academic (?:integrity|misconduct|honesty)|unauthori[sz]ed)"
    r"|\b(?:not|never) (?:\w+ )?been (?:\w+ )?submitted.{0,100}"
    r"(?:degree|assessment|qualification|award|course|module)"
    r"|\bsources\b.{0,80}\b(?:been|are) (?:\w+ )?(?:acknowledged|cited|referenced)"
    r"|in partial fulfil|no (?:known )?(?:competing|conflicts? of) (?:\w+ )?interest"
    r"|xin cam đoan|(?:versichere|erkläre) (?:ich|hiermit)|déclare sur l.honneur|本人郑重声明"
    # A publisher's notice.
    r"|permission to (?:make|copy).{0,200}(?:fee|copies)"
    r"|to copy otherwise|requires.{0,30}specific permission"
    r"|all rights reserved|(?:under|terms of) (?:the |a )?(?:terms of the )?creative commons"
    r"|^.{0,120}(?:©|\bcopyright) ?(?:\(c\) )?\d{4}.{0,90}$"
)
_CLUES = Pattern(
    "declare|certify|confirm that|pledge|plagiaris|submitted|acknowledged|referenced|fulfil"
    "|competing|of interest|cam đoan|versichere|erkläre|honneur|郑重声明"
    "|permission|rights reserved|creative commons|©|copyright"
)


def front_matter_spans(text: str, lowered: str) -> Spans:
    sentences = sentences_at(text, _CLUES.starts(lowered))
    formulas = [
        (s, e)
        for s, e in sentences
        if re.search(_FORMULA, " ".join(lowered[s:e].replace("-\n", "").split()))
    ]
    return joined(text, [*_title_lines(text, lowered, formulas), *formulas])


def _title_lines(text: str, lowered: str, formulas: Spans) -> Spans:
    """The lines before the first prose that name or label something."""
    if not _names_someone(lowered[:_TITLE_PAGE]):
        return []
    lines: Spans = []
    signs = others = 0
    for line in re.finditer(r"\S[^\r\n]*", text[:_TITLE_PAGE]):
        if any(start < line.end() and line.start() < end for start, end in formulas):
            continue
        words = line[0].split()
        is_named = bool(_TITLE_PAGE_WORDS.starts(lowered[line.start() : line.end()]))
        small = sum(word[0].islower() and len(word) > 3 for word in words)
        is_field = bool(_LABEL.match(line[0])) and len(words) <= 12
        if len(line[0]) > _LONGEST_LINE:
            break
        is_caseless = line[0].lower() == line[0].upper() and len(line[0]) > 30
        if (
            is_field
            or (3 * small <= len(words) and not is_caseless)
            or (is_named and len(words) <= 8)
        ):
            lines.append(line.span())
            signs += is_field or is_named
            continue
        if line[0][0].islower() and lines and text.count("\n", lines[-1][1], line.start()) == 1:
            lines.pop()  # it starts this line's sentence
        if (others := others + 1) > 1 or line[0].rstrip().endswith((".", "。")):
            break  # one such line may be the title
    is_page = len(lines) >= _FEWEST_LINES and signs and _names_someone(lowered[: lines[-1][1]])
    return lines if is_page else []


def _names_someone(lowered: str) -> bool:
    return "name" in lowered or bool(_TITLE_PAGE_WORDS.starts(lowered))
