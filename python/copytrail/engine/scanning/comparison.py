"""Finds the pairs of distinct texts that share something, and aligns each both ways."""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from copytrail import _native
from copytrail.engine.checker import Checker
from copytrail.engine.corpus import ChosenDocuments, Corpus, Evidence
from copytrail.engine.query import Query
from copytrail.engine.reporting import build_report
from copytrail.engine.rules.exclusion import Exclusion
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
        own, limited = text_key(query.document), False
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
            keys, limited = (decoded(c.stored.header).id for c in found.candidates), found.limited
        others = [self._texts[key] for key in keys if key != own]
        if self._copies[own] > 1:
            others.append(self._texts[own])
        return Evidence(match_documents(query, others), limited)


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
    """Texts go by their keys."""

    def __init__(
        self, members: Sequence[Document], archive: Corpus | None, settings: Settings
    ) -> None:
        self.texts = {text_key(member): member for member in members}
        self.alone: dict[str, Report | ReadError] = {}
        """Each text of the set without any source, or why it can't be scored."""
        self.directed: dict[tuple[str, str], Source] = {}
        """What the second text is as a source of the first."""
        self.archived: dict[str, list[Header]] = {}
        """For each text of the set, the archived documents that it was aligned with."""
        self.limited = False
        # Exclusion is about particular documents, and is applied to the finished pairs.
        self._settings = copy.copy(settings)
        self._settings.exclusion = Exclusion()
        self._set = SetCorpus(self.texts, Counter(map(text_key, members)), self._settings)
        self._archive = archive
        self._archived_texts: dict[str, Document] = {}

    def run(self, progress: Callable[[str], None]) -> None:
        for document in ordered_map(self._forward, self.texts.values()):
            progress(document.id)
        missing = defaultdict(list)
        for a, b in self.directed:
            if (b, a) not in self.directed:
                missing[b].append(a)
        for _ in ordered_map(lambda item: self._backward(*item), missing.items()):
            pass

    def _forward(self, document: Document) -> Document:
        key = text_key(document)
        try:
            query = Query(document, self._settings)
            self._compare(query, self._set)
            if self._archive:
                self.archived[key] = self._compare(query, self._archive)
            self.alone[key] = build_report(query, [])
        except ReadError as error:
            self.alone[key] = error
        return document

    def _backward(self, key: str, others: list[str]) -> None:
        try:
            query = Query(self.texts.get(key) or self._archived_texts[key], self._settings)
        except ReadError:
            return  # it has no words that count, and so no share
        self._compare(query, ChosenDocuments([self.texts[other] for other in others]))

    def _compare(self, query: Query, corpus: Corpus) -> list[Header]:
        key = text_key(query.document)
        found, limited = Checker(corpus, self._settings).pairwise(query)
        if limited:
            self.limited = True
        for match, source in found:
            other = text_key(match.header)
            self.directed[key, other] = source
            if match.text is not None and other not in self._archived_texts:
                self._archived_texts[other] = match.header.document(match.text)
        return [match.header for match, _ in found]
