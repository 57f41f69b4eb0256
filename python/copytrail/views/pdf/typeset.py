"""Has Typst set the report. Users' text reaches it as data, and never as markup."""

import json
import re
import unicodedata
from collections import Counter
from dataclasses import replace
from importlib.resources import files
from typing import Any, Literal

import typst

from copytrail.errors import MissingDependencyError
from copytrail.model import VERSION
from copytrail.model.report import Finding, Passage, Report
from copytrail.model.score import Review, finding_labels
from copytrail.views import labels
from copytrail.views.excerpts import Budget, passage_excerpt
from copytrail.views.marking import Stretches, beginning
from copytrail.views.names import citations, file_name, particulars, title_of
from copytrail.views.pdf.colours import INKS, WASHES
from copytrail.views.segments import Segments
from copytrail.views.sentence_rows import by_sentence

_MOST_SOURCES = 12
# In characters of the sources. The findings share about a page, but each gets at least the second.
_PAGE, _EXCERPT, _EXCERPTS = 6000, 500, 2_000_000
_SHORT_ROW = 60
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
# So many letters of one script that no font has make the record useless.
_MOST_MISSING = 20


def typeset(
    report: Report,
    anonymise: bool,
    part: Literal["summary", "findings", "all"],
    review: Review,
) -> bytes:
    data = {"part": part, "inks": INKS, "washes": WASHES, **_summary(report, anonymise)}
    data |= _after_review(report, review) if review else {}
    data["findings"] = _findings(report, anonymise, review) if part != "summary" else []
    data["paragraphs"] = _paragraphs(report) if part == "all" else []
    given = json.dumps(_shown(data), ensure_ascii=False)
    _require_fonts(given)
    source = (files(__package__) / "report.typ").read_bytes()
    return bytes(typst.compile(source, sys_inputs={"report": given}))


def _shown(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _shown(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_shown, value))
    return labels.for_page(value) if isinstance(value, str) else value


def _require_fonts(text: str) -> None:
    """Typst would draw empty boxes, except where PDF/A forbids them."""
    scripts: dict[str, Counter[str]] = {}
    for letter, count in Counter(text).items():
        if letter > "\u052f" and letter.isalpha():
            scripts.setdefault(unicodedata.name(letter, "?").split()[0], Counter())[letter] = count
    for script, letters in scripts.items():
        sample = letters.most_common(1)[0][0]
        try:
            if letters.total() > _MOST_MISSING and script != "MATHEMATICAL":
                typst.compile(
                    b"#sys.inputs.text", sys_inputs={"text": sample}, pdf_standards="a-2b"
                )
        except typst.TypstError as error:
            cause = f"no installed font has the {script.title()} letter {sample}"
            raise MissingDependencyError(
                f"{cause}; install the Noto fonts, or use --html"
            ) from error


def _summary(report: Report, anonymise: bool) -> dict[str, Any]:
    cited, counts = citations(report, anonymise), Counter(f.source_index for f in report.findings)
    adding = sorted(set(range(len(report.sources))) - labels.folded(report))
    sources = [
        {
            "number": n + 1,
            "name": cited[n].name,
            "details": "; ".join(filter(None, (cited[n].details, *cited[n].tags))),
            "link": cited[n].link,
            "figures": [
                *map(labels.percent, (report.sources[n].similarity, report.sources[n].unique)),
                str(counts[n]),
            ],
        }
        for n in adding[:_MOST_SOURCES]
    ]
    rest = [s for n, s in enumerate(report.sources) if n not in adding[:_MOST_SOURCES]]
    added = labels.percent(sum(source.unique for source in rest))
    more = f"{labels.counted(len(rest), 'other source')}, adding {added}."
    return {
        "name": title_of(report.meta) or file_name(report.document),
        "particulars": particulars(report, anonymise),
        "similarity": labels.percent(report.similarity),
        "when": "",
        "words": labels.counted(report.words, "word"),
        "shares": ", ".join(labels.shares(report)),
        "strip": [
            (f.source_index + 1, f.start / len(report.text), (f.end - f.start) / len(report.text))
            for f in report.findings
        ],
        "cautions": labels.cautions(report),
        "omissions": labels.omissions(report),
        "sources": sources,
        "more": more if rest else "",
        "settings": f"copytrail {VERSION}. Settings: {'; '.join(report.settings)}.",
    }


def _after_review(report: Report, review: Review) -> dict[str, Any]:
    before = ", ".join([labels.percent(report.similarity), *labels.shares(report)])
    notes = [
        ("Dismissed", f"{label}: {', '.join(why.values())}")
        for label, why in review.dismissed.items()
    ]
    notes += [("Switched off", ", ".join(review.switched_off))] if review.switched_off else []
    return {
        "similarity": labels.percent(review.share(report)),
        "when": " after review",
        "shares": f"Before it, as the pages below still show: {before}",
        "cautions": labels.cautions(report) + notes,
    }


def _findings(report: Report, anonymise: bool, review: Review) -> list[dict[str, Any]]:
    length = max(_EXCERPT, _PAGE // max(1, len(report.findings)))
    cited, budget, found = citations(report, anonymise), Budget(_EXCERPTS), []
    for label, finding in zip(finding_labels(report), report.findings, strict=True):
        passage, is_cut = _part_for(report, finding, length // _SHORT_ROW)
        excerpt = passage_excerpt(passage, budget, "source" if anonymise else "none")
        source: Stretches = [
            part
            for _, side, _ in (excerpt.rows if excerpt else ())
            for part in (*side, (" ", False))
        ]
        shown = beginning(source, length)
        facts = (
            [
                excerpt.facts,
                excerpt.pages,
                excerpt.source_pages and f"source's {excerpt.source_pages}",
            ]
            if excerpt
            else []
        )
        facts.append(f"also in {len(finding.also_in):,} more" if finding.also_in else "")
        facts.append("dismissed" if label in review.dismissed else "")
        found.append(
            {
                "label": label,
                "source": finding.source_index + 1,
                "name": cited[finding.source_index].name,
                "facts": "; ".join(filter(None, facts)),
                "text": [(labels.one_line(text), is_same) for text, is_same in shown]
                + ([] if shown == source and not is_cut else [("…", False)]),
                "leftward": _is_leftward("".join(text for text, _ in shown)),
            }
        )
    return found


def _part_for(report: Report, finding: Finding, most_rows: int) -> tuple[Passage, bool]:
    """One passage can hold several findings. It also tells whether rows were left off."""
    passage = by_sentence(report.passage_of(finding))
    rows = zip(passage.pieces, passage.context, strict=True)
    own = [row for row in rows if row[0].start < finding.end and finding.start < row[0].end]
    pieces, context = zip(*own[:most_rows], strict=True)
    is_cut = len(own) > most_rows
    return replace(passage, pieces=pieces, context=context, words=finding.words), is_cut


def _paragraphs(report: Report) -> list[dict[str, Any]]:
    paragraphs: list[list[dict[str, Any]]] = [[]]
    for segment in Segments(report).all:
        for number, text in enumerate(segment.text.split("\n\n")):
            paragraphs += [[]] if number else []
            paragraphs[-1].append(
                vars(segment) | {"text": text, "label": "" if number else segment.label}
            )
    return [
        {"runs": runs, "leftward": _is_leftward("".join(run["text"] for run in runs))}
        for runs in paragraphs
    ]


def _is_leftward(text: str) -> bool:
    return 3 * len(_RIGHT_TO_LEFT.findall(text)) > len(text)
