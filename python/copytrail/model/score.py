"""A report's figures from its passages, also after a review, and an author's from their reports."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from copytrail.model.notice import ABOUT_THE_SEARCH
from copytrail.model.report import CLOSE, LEAD_IN, Failure, Passage, Report, Source, Tier
from copytrail.model.scan import AuthorRow
from copytrail.model.word_sets import NO_WORDS, WordSet, union

# A row says so if this much is set aside, beside any prompt.
_MUCH_SET_ASIDE = 1 / 3
_NOT_IN_ROWS = ("ocr", *ABOUT_THE_SEARCH)
_ROW_SHARES = (
    *("similarity", "quoted", "identical", "by_meaning"),
    *("from_readings", "quoted_from_readings", "common", "same_author"),
)


@dataclass(frozen=True)
class Review:
    """What a reviewer has decided on a report's page."""

    dismissed: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By the findings' labels: why, by whom and when."""
    unticked: Sequence[int] = ()
    """The numbers of the sources that are switched off."""
    shortest: int = 0
    quotes: bool = True

    def __bool__(self) -> bool:
        return bool(self.dismissed or self.switched_off)

    @property
    def switched_off(self) -> list[str]:
        parts = [f"source {number}" for number in self.unticked]
        parts += [f"matches under {self.shortest} words"] if self.shortest else []
        return parts + ([] if self.quotes else ["quotations"])

    def share(self, report: Report) -> float:
        """The similarity that is left. The page's `score.js` computes the same."""
        labelled = zip(finding_labels(report), report.findings, strict=True)
        own = WordSet(finding.positions for label, finding in labelled if label in self.dismissed)
        kept = [
            credit.words
            for credit in credits_of(report)
            if credit.source + 1 not in self.unticked and len(credit.words) >= self.shortest
        ]
        quoted = NO_WORDS if self.quotes else (union(kept) & WordSet(report.positions_quoted)) - own
        reused = union(words for words in kept if outlasts(words, quoted)) - quoted - own
        return len(reused) / (report.words - len(quoted)) if reused else 0.0


def outlasts(passage: WordSet, quoted: WordSet) -> bool:
    """Whether a passage is more than these quotations with the words that introduce them."""
    return not passage & quoted or len(passage - quoted) > LEAD_IN


def finding_labels(report: Report) -> list[str]:
    """Such as 2.1, for the first finding of the second source."""
    seen: Counter[int] = Counter()
    labels = []
    for finding in report.findings:
        seen[finding.source_index] += 1
        labels.append(f"{finding.source_index + 1}.{seen[finding.source_index]}")
    return labels


class Credit(NamedTuple):
    """A passage, by the places of its source and of itself."""

    source: int
    passage: int
    words: WordSet
    added: WordSet
    """Those that no passage before it has."""


def credits_of(report: Report) -> list[Credit]:
    """Every passage, in the order in which it is credited."""
    turns = sorted(
        (_turn(source, passage), s, p)
        for s, source in enumerate(report.sources)
        for p, passage in enumerate(source.passages)
    )
    credits, taken, aside = [], NO_WORDS, WordSet(report.positions_aside)
    for _, s, p in turns:
        words = WordSet(report.sources[s].passages[p].positions) - aside
        credits.append(Credit(s, p, words, added := words - taken))
        taken = taken | added if added else taken
    return credits


def _turn(source: Source, passage: Passage) -> tuple[object, ...]:
    """Origins by their tiers, then the holders of common wording, and last the author's own. Among
    equals, exact evidence goes before the reach of a loose match."""
    group = source.tier is Tier.OWN, source.is_explained, bool(source.common), source.tier
    return *group, passage.kind == "same-meaning", passage.score < CLOSE, source.rank


def with_figures(report: Report, credits: Sequence[Credit]) -> Report:
    added: list[list[WordSet]] = [[] for _ in report.sources]
    for credit in credits:
        added[credit.source].append(credit.added)
    shares = list(zip(report.sources, map(union, added), strict=True))
    reused = union(words for _, words in shares)
    readings = union(words for source, words in shares if source.reading)
    passages = [passage for source in report.sources for passage in source.passages]
    worded = WordSet(run for p in passages if p.kind != "same-meaning" for run in p.positions)
    identical = WordSet(run for passage in passages for run in passage.positions_identical)
    quoted, total = WordSet(report.positions_quoted), report.words
    own = union(words for source, words in shares if source.tier is Tier.OWN)
    return replace(
        report,
        similarity=len(reused) / total,
        quoted=len(reused & quoted) / total,
        identical=len(reused & identical) / total,
        by_meaning=len(reused - worded) / total,
        same_author=len(own) / total,
        from_readings=len(readings) / total,
        quoted_from_readings=len(readings & quoted) / total,
        common=len((reused - readings) & WordSet(report.positions_common)) / total,
        sources=tuple(replace(source, unique=len(words) / total) for source, words in shares),
    )


def together(parts: Iterable[tuple[float, int]]) -> float | None:
    """The share of several documents, from each one's share and its words. With none it is `None`,
    and never 0."""
    counts = [(round(share * words), words) for share, words in parts]
    return sum(n for n, _ in counts) / sum(words for _, words in counts) if counts else None


def author_row(author: str, reports: Sequence[Report], unread: Sequence[Failure]) -> AuthorRow:
    added, others = Counter[str](), Counter[str]()
    for report in reports:
        for source in (source for source in report.sources if source.unique):
            added[source.id] += round(source.unique * report.words)
            if not (source.reading or source.common):
                others[source.id] = added[source.id]
    words = sum(report.words for report in reports)
    every = words + sum(end - first for r in reports for first, end in r.positions_aside)
    notices = (notice for r in reports for notice in r.notices if notice.code not in _NOT_IN_ROWS)
    return AuthorRow(
        author=author,
        documents=tuple(report.document for report in reports),
        words=words,
        top_source=max(added, key=added.__getitem__, default=None),
        top_other=max(others, key=others.__getitem__, default=None),
        flags=tuple(sorted({flag.kind for report in reports for flag in report.flags})),
        unread=tuple(unread),
        highest=max((report.similarity for report in reports), default=None),
        notes=(*(notice.message for notice in notices), *_on_what_is_set_aside(reports, every)),
        set_aside=1 - words / every if every else None,
        prompt_words=sum(report.prompt_words for report in reports),
        **{name: together((getattr(r, name), r.words) for r in reports) for name in _ROW_SHARES},
    )


def prompt_note(words: int) -> str:
    return f"{words:,} words are set aside as the class's prompt."


def _on_what_is_set_aside(reports: Sequence[Report], every: int) -> Iterator[str]:
    if prompt := sum(report.prompt_words for report in reports):
        yield prompt_note(prompt)
    other = every - prompt - sum(report.words for report in reports)
    if other and other >= _MUCH_SET_ASIDE * every:
        reasons = {item.reason for report in reports for item in report.set_aside} - {"prompt"}
        yield f"{other / every:.0%} of the text is set aside ({', '.join(sorted(reasons))})."
