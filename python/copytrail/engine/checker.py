"""The one way from a document to its report, whatever it is checked against."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from copytrail.courses.classes import NO_CLASS, Class
from copytrail.engine.candidates import Candidate, MatchedPassage
from copytrail.engine.classes import ClassFinder
from copytrail.engine.corpus import Corpus, Evidence
from copytrail.engine.query import Query
from copytrail.engine.rarity import Rarity
from copytrail.engine.readings import Readings
from copytrail.engine.reporting import report_on
from copytrail.engine.settings import Settings
from copytrail.errors import ReadError
from copytrail.model.alignment import Match
from copytrail.model.document import Document
from copytrail.model.identity import (
    Relation,
    identical_text,
    relation,
    rests_on_a_number,
    with_known_metadata,
)
from copytrail.model.meta import is_later
from copytrail.model.notice import Notice
from copytrail.model.report import Failure, Report, Tier
from copytrail.system.notices import Once
from copytrail.system.threads import ordered_map

_ONLY_ITSELF = Notice("only-itself", "There was nothing to check it against but itself.")
_LIMITED = Notice("limited", "Very many documents share one of its passages; not all are listed.")
_TAKEN_FOR_ITSELF = Notice(
    "taken-for-itself",
    "An archived text with the same id and the same words was taken for this one, and skipped. "
    "If the id is only a row's number, that may be a copy.",
)


class Checker:
    """It takes three groups: the readings in `settings`, a class, and all else in the corpus."""

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        classes: ClassFinder | None = None,
        readings: Readings | None = None,
    ) -> None:
        self._corpus = corpus
        self._settings = settings
        self._classes = classes
        self._readings = readings or Readings(settings)
        self._hint = Once()

    def check(self, document: Document, in_class: Class | None = None) -> Report:
        """Raises `ReadError` for a document with no words to count."""
        document = self._settings.with_metadata(document)
        if self._classes and not in_class:
            document, in_class = self._classes.place(document)
        query = Query(document, self._settings, in_class or NO_CLASS)
        return self.report(query, self._corpus.search(query))

    def report(self, query: Query, evidence: Evidence) -> Report:
        """For a caller that has searched by itself."""
        query.label_structure()
        document = query.document = with_known_metadata(query.document, evidence.namesakes)
        if evidence.identical and not document.is_unnamed and not _is_archived(document, evidence):
            self._hint.send(identical_text(document.id, evidence.identical))
        readings = self._readings.search(query)
        others = evidence.others + readings.others
        return report_on(
            query,
            list(self._candidates(query, evidence, readings.matches)),
            Rarity(evidence, len(query.counted)),
            searched=others,
            notices=[*_notices(document, evidence, others), *self._settings.not_searched],
            limited=evidence.limited,
            lists_every_source=evidence.is_chosen,
        )

    def attempt(self, item: Document | Failure, in_class: Class | None = None) -> Report | Failure:
        try:
            return item if isinstance(item, Failure) else self.check(item, in_class)
        except ReadError as error:
            return Failure(error.document, error.cause)

    def check_many(self, items: Iterable[Document | Failure]) -> Iterator[Report | Failure]:
        return ordered_map(self.attempt, items)

    def _candidates(
        self, query: Query, evidence: Evidence, readings: Sequence[Match]
    ) -> Iterator[Candidate]:
        document, in_class = query.document, query.in_class
        # Several archives can hold one document.
        distinct = {match.header.key: match for match in reversed([*readings, *evidence.matches])}
        for match in sorted(distinct.values(), key=lambda m: (m.header.id, m.header.version)):
            header = match.header
            is_classmate = in_class.has(header) and header.id != document.id
            if is_classmate and (meta := in_class.members[header.id].meta):
                header = replace(header, meta={**header.meta, **meta})
                match = match._replace(header=header)
            how = relation(document, header)
            if evidence.is_chosen:
                how &= Relation.SAME_AUTHOR
            is_own = Relation.SAME_AUTHOR in how
            if how is Relation.ITSELF or (is_own and is_classmate and in_class.is_certain):
                continue
            tier = Tier.of(
                reading=self._readings.has(header),
                own=is_own,
                classmate=is_classmate,
                later=is_later(header.meta, document.meta),
            )
            every = (MatchedPassage.of(found, query.matchable) for found in match.alignments)
            is_students = is_classmate or bool(in_class.is_handed_in(header.id))
            passages = [passage for passage in every if passage.words]
            yield Candidate(match, how, tier, passages, is_students, is_classmate)


def _is_archived(document: Document, evidence: Evidence) -> bool:
    return any(relation(document, header) is Relation.ITSELF for header in evidence.namesakes)


def _notices(document: Document, evidence: Evidence, others: int) -> Iterator[Notice]:
    if evidence.is_chosen:
        for notice in (notice for match in evidence.matches for notice in match.header.notices):
            yield Notice("source-partly-read", f"In the source: {notice.message}")
    own = [each for each in evidence.namesakes if relation(document, each) is Relation.ITSELF]
    if len(own) == len(evidence.namesakes) and not others:
        yield _ONLY_ITSELF
    elif not evidence.is_in_set and any(rests_on_a_number(document, each) for each in own):
        yield _TAKEN_FOR_ITSELF
    if evidence.limited:
        yield _LIMITED
