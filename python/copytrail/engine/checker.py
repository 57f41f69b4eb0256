"""The one way from a document to its report, whatever it is checked against."""

from collections.abc import Iterable, Iterator

from copytrail.engine.corpus import Corpus, Evidence
from copytrail.engine.credit import credited
from copytrail.engine.identity import Relation, identical_text, relation, with_known_metadata
from copytrail.engine.query import Query
from copytrail.engine.reporting import Found, uncredited_report
from copytrail.engine.settings import Settings
from copytrail.errors import ReadError
from copytrail.model.document import Document
from copytrail.model.notice import Notice
from copytrail.model.report import Failure, Report
from copytrail.system.notices import Once
from copytrail.system.threads import ordered_map

_ONLY_ITSELF = Notice("only-itself", "There was nothing to check it against but itself.")
_LIMITED = Notice("limited", "Very many documents share one of its passages; not all are listed.")


class Checker:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self._corpus = corpus
        self._settings = settings
        self._hint = Once()

    def check(self, document: Document) -> Report:
        """Raises `ReadError` for a document with no words to count."""
        query = Query(self._settings.with_metadata(document), self._settings)
        evidence = self._corpus.search(query)
        document = query.document = with_known_metadata(query.document, evidence.namesakes)
        if evidence.identical and not document.is_unnamed and not _is_archived(document, evidence):
            self._hint.send(identical_text(document.id, evidence.identical))
        # Several archives can hold one document.
        matches = {match.header.key: match for match in reversed(evidence.matches)}
        related = [(match, relation(document, match.header)) for match in matches.values()]
        if evidence.is_chosen:
            related = [(match, how & Relation.SAME_AUTHOR) for match, how in related]
        report, sources = uncredited_report(
            query,
            [Found([pair for pair in related if pair[1] is not Relation.ITSELF], evidence.others)],
            notices=list(_notices(document, evidence)),
            limited=evidence.limited,
            list_every_source=evidence.is_chosen,
        )
        return credited(report, sources, query.suspect.spans_of)

    def attempt(self, item: Document | Failure) -> Report | Failure:
        try:
            return item if isinstance(item, Failure) else self.check(item)
        except ReadError as error:
            return Failure(error.document, error.cause)

    def check_many(self, items: Iterable[Document | Failure]) -> Iterator[Report | Failure]:
        return ordered_map(self.attempt, items)


def _is_archived(document: Document, evidence: Evidence) -> bool:
    return any(relation(document, header) is Relation.ITSELF for header in evidence.namesakes)


def _notices(document: Document, evidence: Evidence) -> Iterator[Notice]:
    if evidence.is_chosen:
        for notice in (notice for match in evidence.matches for notice in match.header.notices):
            yield Notice("source-partly-read", f"In the source: {notice.message}")
    relations = {relation(document, header) for header in evidence.namesakes}
    if relations == {Relation.ITSELF} and not evidence.others:
        yield _ONLY_ITSELF
    if evidence.limited:
        yield _LIMITED
