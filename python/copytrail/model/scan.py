"""What a scan finds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from copytrail.model.notice import Notice
from copytrail.model.report import Failure, FlagKind, Passage, Report, SentencePair
from copytrail.model.result import Result, for_views


@dataclass(frozen=True, slots=True)
class Pair(Result):
    """`a` is the document and `b` the source: the archived one, or else the one less covered."""

    a: str
    b: str
    similarity: float
    """The larger of the two shares."""
    a_share: float
    b_share: float
    cluster: int
    passages: tuple[Passage, ...]
    archived: bool = False
    """`b` is from `against`, and not from the set."""
    earlier_version: int | None = None
    common_sources: tuple[str, ...] = ()
    """Readings and archived documents that account for most of what the two share."""
    scores: Mapping[str, float] = field(default_factory=dict, hash=False)
    similar: bool | None = None
    sentences: tuple[SentencePair, ...] | None = None
    identical: float = 0.0
    """The larger of the two shares that lie in tiles."""
    by_meaning: float = 0.0
    """The part of `a_share` that passages of the same meaning give."""
    common: bool = False
    """All that the two share is common wording."""


@dataclass(frozen=True, slots=True)
class Cluster(Result):
    """Documents that pairs connect. The cluster with the closest pair is number 1."""

    number: int
    documents: tuple[str, ...]
    sources: tuple[str, ...]
    """Its archived members."""


@dataclass(frozen=True, slots=True)
class LikelyTemplate(Result):
    """Text that most of the set shares, or with which several open or close."""

    text: str
    """An ellipsis stands for what each filled in."""
    documents: int
    """One author's count once."""
    set_aside: bool = False
    """It was taken for a cover page or a prompt. Otherwise it counts."""


@dataclass(frozen=True, slots=True)
class CommonWording(Result):
    """Wording that many have, and whose origin was not found. It counts."""

    text: str
    documents: tuple[str, ...]
    """Those of the set that have it."""
    sources: tuple[str, ...] = ()
    """The archived ones."""


@dataclass(frozen=True, slots=True)
class AuthorRow(Result):
    """All of one author's documents together. With none that was read, the shares are `None`."""

    author: str
    documents: tuple[str, ...]
    words: int
    similarity: float | None = None
    quoted: float | None = None
    identical: float | None = None
    top_source: str | None = None
    """The id of the document that adds the most."""
    flags: tuple[FlagKind, ...] = ()
    unread: tuple[Failure, ...] = ()
    highest: float | None = None
    """The similarity of the most similar one, which the others can't dilute."""
    notes: tuple[str, ...] = ()
    by_meaning: float | None = None
    from_readings: float | None = None
    quoted_from_readings: float | None = None
    common: float | None = None
    same_author: float | None = None
    set_aside: float | None = None
    """The share of all their words that is not counted."""
    prompt_words: int = 0
    """How many of them are the class's prompt."""
    top_other: str | None = None
    """Like `top_source`, but neither a reading nor a holder of common wording."""

    @property
    def unquoted(self) -> float:
        return (self.similarity or 0) - (self.quoted or 0)

    @property
    def unquoted_from_readings(self) -> float:
        return (self.from_readings or 0) - (self.quoted_from_readings or 0)

    @property
    def unquoted_outside_readings(self) -> float:
        """What the rows are sorted by."""
        return abs(round(self.unquoted - self.unquoted_from_readings, 12))

    @property
    def from_others(self) -> float | None:
        """The part of `similarity` that is neither from the readings nor common."""
        if self.similarity is None:
            return None
        return abs(round(self.similarity - (self.from_readings or 0) - (self.common or 0), 12))

    def to_dict(self, *, full: bool = False) -> dict[str, Any]:
        """Every row has every key."""
        return {about.name: None for about in fields(self)} | Result.to_dict(self)


@dataclass(frozen=True, slots=True)
class Scan(Result):
    pairs: tuple[Pair, ...]
    """Closest first."""
    clusters: tuple[Cluster, ...]
    documents: tuple[str, ...]
    failed: tuple[Failure, ...]
    likely_templates: tuple[LikelyTemplate, ...]
    remarks: tuple[Report, ...]
    """A report without sources for each document that has flags, notes or text set aside."""
    aligned: int
    """How many pairs of distinct texts were aligned in full."""
    notes: tuple[str, ...] = field(init=False)
    notices: tuple[Notice, ...] = ()
    authors: tuple[AuthorRow, ...] = ()
    """Highest unquoted share outside the readings first."""
    duplicates: Mapping[str, str] = field(default_factory=dict, hash=False)
    """With `min_identical`: each document that a longer or an archived one holds, and that one."""
    common: tuple[CommonWording, ...] = ()
    """Each once, with the one that most have first."""
    reports: tuple[Report, ...] = for_views(())
    """For each document, against the other authors' and `against` together."""
    settings: tuple[str, ...] = for_views(())

    def __post_init__(self) -> None:
        object.__setattr__(self, "notes", tuple(notice.message for notice in self.notices))

    def pair_rows(self) -> list[dict[str, Any]]:
        """A flat row for each pair, as `pandas.DataFrame` and `polars.DataFrame` take them."""
        return list(map(pair_row, self.pairs))

    def document_rows(self) -> list[dict[str, Any]]:
        """A row for every document, with its cluster and what it duplicates, or else `None`."""
        numbers = {name: each.number for each in self.clusters for name in each.documents}
        return [
            {
                "document": name,
                "cluster": numbers.get(name),
                "duplicate_of": self.duplicates.get(name),
            }
            for name in self.documents
        ]

    def passage_rows(self) -> list[dict[str, Any]]:
        return list(self._passage_rows())

    def _passage_rows(self) -> Iterator[dict[str, Any]]:
        for pair in self.pairs:
            about = {"a": pair.a, "b": pair.b, "cluster": pair.cluster}
            yield from (about | passage.row() for passage in pair.passages)

    def to_html(self, *, anonymise: bool = False) -> str:
        """One self-contained page. It holds everyone's work."""
        from copytrail.views.html import scan_page

        return scan_page(self, anonymise=anonymise)

    def author_pages(self) -> Iterator[tuple[AuthorRow, str]]:
        """For each author, an anonymised page that can be sent to them."""
        from copytrail.views.html import author_pages

        return author_pages(self)

    def _repr_html_(self) -> str:
        from copytrail.views.html import framed

        return framed(self.to_html())


PAIR_COLUMNS = (
    "a",
    "b",
    "similarity",
    "a_share",
    "b_share",
    "cluster",
    "archived",
    "earlier_version",
)


def pair_row(pair: Pair) -> dict[str, Any]:
    return {name: getattr(pair, name) for name in PAIR_COLUMNS} | {
        "passages": len(pair.passages),
        "words": sum(passage.words for passage in pair.passages),
        "common_sources": "; ".join(pair.common_sources),
        "identical": pair.identical,
        "by_meaning": pair.by_meaning,
        "common": pair.common,
        **pair.scores,
    }
