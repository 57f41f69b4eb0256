"""Finds the pairs of distinct texts that share something, and aligns each both ways."""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from copytrail import _native
from copytrail.engine.corpus import Corpus, Evidence, match_chosen
from copytrail.engine.identity import Relation
from copytrail.engine.query import Query
from copytrail.engine.reporting import Found, build_report
from copytrail.engine.rules.exclusion import Exclusion
from copytrail.engine.scanning.templates import CommonText
from copytrail.engine.settings import Settings
from copytrail.engine.wording import align_candidates
from copytrail.errors import ReadError
from copytrail.measures import MOST_PAIRS
from copytrail.measures.profile import Profile
from copytrail.measures.sentences import Sentences
from copytrail.measures.setting import Measure
from copytrail.model.alignment import Match
from copytrail.model.details import Layout
from copytrail.model.document import Document, digest_of
from copytrail.model.header import Header
from copytrail.model.report import Report, Source
from copytrail.model.scan import LikelyTemplate
from copytrail.model.word_sets import NO_WORDS, WordSet
from copytrail.store.shards import Shards
from copytrail.store.versions import encoded
from copytrail.store.writing import changing
from copytrail.system.threads import ordered_map

_PLAIN = Layout()


def text_key(text: Document | Header) -> str:
    """The same for the documents that must give the same result, which are aligned once."""
    if text.layout == _PLAIN:
        return text.digest
    return f"{text.digest} {digest_of(repr(text.layout).encode())}"


class SetCorpus:
    """The texts of a scan, by key. A text is its own source only if the set has it twice."""

    def __init__(
        self,
        texts: Mapping[str, Document],
        copies: Counter[str],
        common: CommonText,
        settings: Settings,
    ) -> None:
        self._texts = texts
        self._copies = copies
        self._common = common
        self._partners = _partners(texts, settings.profile, settings) if settings.profile else None
        self._index = Shards.in_memory(sketches=settings.options["meaning"])
        self._headers: dict[bytes, Header] = {}
        """By the header that stands for a text in the index."""
        if self._partners is None:
            with changing(self._index, 0) as transaction:
                for key, document in texts.items():
                    indexed = _indexed(key, document)
                    transaction.write(indexed, document.text)
                    self._headers[encoded(indexed)] = replace(Header.of(document), id=key)
                transaction.finish()
        self._snapshots = self._index.snapshots()

    def search(self, query: Query) -> Evidence:
        own = text_key(query.document)
        keys = {own} if self._copies[own] > 1 else set()
        matches: list[Match] = []
        limited = False
        if self._partners is None:
            matches, limited = self._retrieved(query, own)
        else:
            keys |= self._partners[own] - {own}
        if keys:
            matches += match_chosen(query, [self._texts[key] for key in sorted(keys)])
        return Evidence(matches, limited, others=len(self._texts) - 1)

    def _retrieved(self, query: Query, own: str) -> tuple[list[Match], bool]:
        found = _native.retrieve(
            query.suspect,
            self._snapshots,
            all_if_small=False,
            screen=not query.settings.judges_every_candidate,
            closest_only=True,
        )
        headed = ((self._headers[each.stored.header], each) for each in found.candidates)
        others = [(header, candidate) for header, candidate in headed if header.id != own]
        aligned = align_candidates(query, [each for _, each in others], found.background)
        matches = [
            Match(header, alignments, query.score(self._texts[header.id]))
            for (header, _), alignments in zip(others, aligned, strict=True)
        ]
        if query.settings.options["meaning"]:
            from copytrail.engine.meaning import with_archive

            keeps_prompts = query.settings.options["keep_stock"]
            itself = [_indexed(own, self._texts[own])]
            matches = with_archive(
                query,
                matches,
                self._snapshots,
                itself,
                header_of=self._headers.__getitem__,
                prompt_of=lambda h: NO_WORDS if keeps_prompts else self._common.prompt_in(h.id),
            )
        return matches, found.limited


def _indexed(key: str, document: Document) -> Header:
    return Header.of(Document(document.text, key))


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


def _called(key: str, match: Match) -> Match:
    header = match.header
    return match if header.id == key else match._replace(header=replace(header, id=key))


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
        self._common = CommonText(self.texts)
        copies = Counter(map(text_key, members))
        self._set = SetCorpus(self.texts, copies, self._common, self._settings)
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
                    query, WordSet(report.positions_aside)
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
            for match in match_chosen(query, documents):
                self._report(key, query, [Evidence([match])], NO_WORDS)
            return
        prompt, (own, *archived) = self._common.prompt(key, query), self._evidence[key]
        more = match_chosen(query.without(prompt) if prompt else query, documents)
        evidence = [replace(own, matches=[*own.matches, *more]), *archived]
        for match in (match for found in evidence for match in found.matches):
            self.directed.pop((key, text_key(match.header)), None)
        self.reports[key] = self._report(key, query, evidence, prompt)

    def _report(self, key: str, query: Query, evidence: list[Evidence], prompt: WordSet) -> Report:
        corpora = []
        for found in evidence:
            by_key = {text_key(match.header): match for match in found.matches}
            self.aligned.update((key, other) for other in by_key)
            self.limited |= found.limited
            related = [
                (_called(other, match), Relation.ANOTHERS) for other, match in by_key.items()
            ]
            corpora.append(Found(related, found.others))
        try:
            report = build_report(query, corpora, prompt=prompt)
        except ReadError:  # all of it is quoted from these sources, and quotations are set aside
            return build_report(query, [])
        self.directed.update(((key, source.id), source) for source in report.sources)
        return report
