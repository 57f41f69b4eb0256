"""Finds the pairs of distinct texts that share something, and aligns each both ways."""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from copytrail import _native
from copytrail.engine.corpus import Corpus, Evidence
from copytrail.engine.identity import Relation
from copytrail.engine.query import Query
from copytrail.engine.reporting import Found, build_report
from copytrail.engine.rules.exclusion import Exclusion
from copytrail.engine.scanning.templates import CommonText
from copytrail.engine.settings import Settings
from copytrail.engine.wording import match_documents
from copytrail.errors import ReadError
from copytrail.measures import MOST_PAIRS
from copytrail.measures.profile import Profile
from copytrail.measures.sentences import Sentences
from copytrail.measures.setting import Measure
from copytrail.model.details import Layout
from copytrail.model.document import Document, digest_of
from copytrail.model.header import Header
from copytrail.model.report import Report, Source
from copytrail.model.scan import LikelyTemplate
from copytrail.model.word_sets import word_set
from copytrail.store.shards import Shards
from copytrail.store.versions import decoded
from copytrail.store.writing import changing
from copytrail.system.threads import ordered_map

# Where more documents share a passage than a lookup keeps, each is paired with this many of them.
_CLOSEST_IF_LIMITED = 12


def text_key(text: Document | Header) -> str:
    """The same for the documents that must give the same result, which are aligned once."""
    if text.layout == Layout():
        return text.digest
    return f"{text.digest} {digest_of(repr(text.layout).encode())}"


class SetCorpus:
    """The texts of a scan, by key. A text is its own source only if the set has it twice."""

    def __init__(
        self, texts: Mapping[str, Document], copies: Counter[str], settings: Settings
    ) -> None:
        self._texts = texts
        self._copies = copies
        self._partners = _partners(texts, settings.profile, settings) if settings.profile else None
        self._index = Shards.in_memory()
        if self._partners is None:
            with changing(self._index, 0) as transaction:
                for key, document in texts.items():
                    transaction.write(Header.of(Document(document.text, key)), document.text)
                transaction.finish()

    def search(self, query: Query) -> Evidence:
        own, limited, background = text_key(query.document), False, None
        keys: Iterable[str]
        if self._partners is not None:
            keys = self._partners[own]
        else:
            found = _native.retrieve(
                query.suspect,
                self._index.snapshots(),
                all_if_small=False,
                screen=not query.settings.judges_every_candidate,
                kept_if_limited=_CLOSEST_IF_LIMITED,
            )
            background = found.background
            keys, limited = (decoded(c.stored.header).id for c in found.candidates), found.limited
        others = [self._texts[key] for key in keys if key != own]
        if self._copies[own] > 1:
            others.append(self._texts[own])
        return Evidence(
            match_documents(query, others, background), limited, others=len(self._texts) - 1
        )


def _partners(
    texts: Mapping[str, Document], profile: Profile, settings: Settings
) -> dict[str, set[str]]:
    """Exactly the pairs at or above the threshold, from the all-pairs kernel."""
    owners, units = [], []
    for key, document in texts.items():
        if profile.unit == "sentences":
            own = Sentences.of(document.visible_text, settings.options["min_sentence_words"]).texts
        else:
            own = [settings.without_templates(document.visible_text)]
        owners += [key] * len(own)
        units += own
    partners: dict[str, set[str]] = {key: set() for key in texts}
    prepared, measure = profile.preparation.prepare(units), Measure.named(profile.measure)
    for i, j, _ in prepared.at_least(None, measure, profile.threshold, MOST_PAIRS):
        partners[owners[i]].add(owners[j])
        partners[owners[j]].add(owners[i])
    return partners


class SetComparison:
    """Texts go by their keys, in the reports too."""

    def __init__(
        self, members: Sequence[Document], archive: Corpus | None, settings: Settings
    ) -> None:
        self.texts = {text_key(member): member for member in members}
        self.reports: dict[str, Report | ReadError] = {}
        """For each text of the set."""
        self.directed: dict[tuple[str, str], Source] = {}
        """What the second text is as a source of the first."""
        self.aligned: set[tuple[str, str]] = set()
        self.archived: dict[str, list[Header]] = {}
        """For each text of the set, the archived documents that it was aligned with."""
        self.likely_templates: tuple[LikelyTemplate, ...] = ()
        self.limited = False
        # Exclusion is about particular documents, and is applied to the finished pairs.
        self._settings = copy.copy(settings)
        self._settings.exclusion = Exclusion()
        self._set = SetCorpus(self.texts, Counter(map(text_key, members)), self._settings)
        self._common = CommonText(self.texts)
        self._archive = archive
        self._archived_texts: dict[str, Document] = {}
        self._evidence: dict[str, list[Evidence]] = {}

    def run(self, progress: Callable[[str], None]) -> None:
        for key in ordered_map(self._forward, self.texts):
            progress(self.texts[key].id)
        missing = defaultdict(list)
        for a, b in self.directed:
            if (b, a) not in self.aligned:
                missing[b].append(a)
        for _ in ordered_map(lambda item: self._backward(*item), missing.items()):
            pass
        self._evidence.clear()

    def _forward(self, key: str) -> str:
        try:
            query = Query(self.texts[key], self._settings)
            prompt = self._common.prompt(key, query)
            self._evidence[key] = [self._set.search(query.without(prompt) if prompt else query)]
            if self._archive:
                self._evidence[key].append(archived := self._archive.search(query))
                self.archived[key] = [match.header for match in archived.matches]
                for header, _, _, text in archived.matches:
                    self._archived_texts.setdefault(text_key(header), header.document(text or ""))
            self.reports[key] = report = self._report(key, query, self._evidence[key], prompt)
            if key == self._common.richest:
                self.likely_templates = self._common.likely_templates(
                    query, word_set(report.positions_aside)
                )
        except ReadError as error:
            self.reports[key] = error
        return key

    def _backward(self, key: str, others: list[str]) -> None:
        """A lookup can find a pair from one side only, and makes none from the archive's side."""
        try:
            query = Query(self.texts.get(key) or self._archived_texts[key], self._settings)
        except ReadError:
            return  # it has no words that count, and so no share
        documents = [self.texts[other] for other in sorted(others)]
        if key not in self._evidence:
            for match in match_documents(query, documents):
                self._report(key, query, [Evidence([match])], 0)
            return
        prompt, (own, *archived) = self._common.prompt(key, query), self._evidence[key]
        more = match_documents(query.without(prompt) if prompt else query, documents)
        evidence = [replace(own, matches=[*own.matches, *more]), *archived]
        for match in (match for found in evidence for match in found.matches):
            self.directed.pop((key, text_key(match.header)), None)
        self.reports[key] = self._report(key, query, evidence, prompt)

    def _report(self, key: str, query: Query, evidence: list[Evidence], prompt: int) -> Report:
        corpora = []
        for found in evidence:
            by_key = {text_key(match.header): match for match in found.matches}
            self.aligned.update((key, other) for other in by_key)
            self.limited |= found.limited
            related = [
                (match._replace(header=replace(match.header, id=other)), Relation.ANOTHERS)
                for other, match in by_key.items()
            ]
            corpora.append(Found(related, found.others))
        try:
            report = build_report(query, corpora, prompt=prompt)
        except ReadError:  # all of it is quoted from these sources, and quotations are set aside
            return build_report(query, [])
        self.directed.update(((key, source.id), source) for source in report.sources)
        return report
