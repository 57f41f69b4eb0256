"""Checks every member of a set. Short texts are looked up many at a time."""

from collections.abc import Callable, Iterator, Sequence

from copytrail.courses.classes import Class, Member
from copytrail.engine.checker import Checker
from copytrail.engine.corpus import Evidence, ShardCorpus
from copytrail.engine.prompts import find_prompts
from copytrail.engine.query import Query
from copytrail.engine.readings import Readings
from copytrail.engine.scanning.by_profile import ProfileCorpus
from copytrail.engine.settings import Settings
from copytrail.errors import ReadError
from copytrail.model.document import Document
from copytrail.model.meta import share_an_author
from copytrail.model.report import Failure, Report
from copytrail.store.shards import Shards
from copytrail.system.threads import ordered_map

# Each call of the core hands the GIL to another thread, which costs more than a short lookup.
_BATCH_CHARACTERS = 40_000


class Batch:
    def __init__(self, members: Sequence[Document], against: Shards, settings: Settings) -> None:
        self._members = members
        self._settings = settings
        self._corpus = (
            ProfileCorpus(members, against, settings.profile, settings)
            if settings.profile
            else ShardCorpus.of(members, settings.options["meaning"], beside=against)
        )
        readings = Readings(settings)
        self._checker = Checker(self._corpus, settings, readings=readings)
        everyone = Class({member.id: Member(member.digest) for member in members})
        self.prompts = find_prompts(members, everyone, self._corpus, readings, settings)
        self.in_class = Class(everyone.members, tuple(prompt.text for prompt in self.prompts))
        self.aligned: set[frozenset[str]] = set()
        """The pairs of texts that share something, by their digests."""
        self.by_one_author: set[frozenset[str]] = set()
        """Such pairs of one author's documents, by their ids."""

    def reports(self, progress: Callable[[str], None]) -> Iterator[Report | Failure]:
        """In the members' order."""
        for done in ordered_map(self._check, self._parts()):
            for report in done:
                progress(report.document)
                yield report

    def _parts(self) -> Iterator[list[Document]]:
        # Work in Python or in the model is spread better one text at a time.
        is_plain = not (self._settings.needs_source_text or self._settings.options["meaning"])
        part, characters = [], 0
        for member in self._members:
            part.append(member)
            characters += len(member.text)
            if characters >= _BATCH_CHARACTERS or not is_plain:
                yield part
                part, characters = [], 0
        yield part

    def _check(self, members: list[Document]) -> list[Report | Failure]:
        queries, done = [], dict[str, Report | Failure]()
        for member in members:
            try:
                queries.append(Query(member, self._settings, self.in_class))
            except ReadError as error:
                done[member.id] = Failure(member.id, error.cause)
        for query, evidence in zip(queries, self._corpus.search_many(queries), strict=True):
            try:
                done[query.document.id] = self._report(query, evidence)
            except ReadError as error:
                done[query.document.id] = Failure(query.document.id, error.cause)
        return [done[member.id] for member in members]

    def _report(self, query: Query, evidence: Evidence | ReadError) -> Report:
        if isinstance(evidence, ReadError):
            raise evidence
        document = query.document
        for header in (match.header for match in evidence.matches):
            self.aligned.add(frozenset((document.digest, header.digest)))
            if share_an_author(document.meta, header.meta):
                self.by_one_author.add(frozenset((document.id, header.id)))
        return self._checker.report(query, evidence)
