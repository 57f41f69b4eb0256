"""Finds the pairs of distinct texts that share something, and aligns each both ways."""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from copytrail.engine.corpus import Corpus, Evidence, match_chosen
from copytrail.engine.identity import Relation, relation
from copytrail.engine.query import Query
from copytrail.engine.reporting import Found, uncredited_report
from copytrail.engine.rules.exclusion import Exclusion
from copytrail.engine.scanning.set_corpus import SetCorpus, archived_key, by_key, text_key
from copytrail.engine.scanning.templates import CommonText
from copytrail.engine.settings import Settings
from copytrail.errors import ReadError
from copytrail.model.document import Document
from copytrail.model.header import Header
from copytrail.model.report import Report, Source
from copytrail.model.scan import LikelyTemplate
from copytrail.model.word_sets import NO_WORDS, WordSet
from copytrail.system.threads import ordered_map

# Short texts are looked up together, since each call hands the GIL to another thread.
_BATCH_CHARACTERS = 40_000


class SetComparison:
    """Texts go by their keys, in the reports too."""

    def __init__(
        self, members: Sequence[Document], archive: Corpus | None, settings: Settings
    ) -> None:
        keyed = [(text_key(member), member) for member in members]
        self.texts = dict(keyed)
        self.reports: dict[str, Report | ReadError] = {}
        """For each text of the set, without its sources."""
        self.directed: dict[tuple[str, str], Source] = {}
        """What the second text is as a source of the first."""
        self.aligned: set[tuple[str, str]] = set()
        self.archived: dict[str, list[Header]] = {}
        """For each text of the set, the archived documents that it was aligned with."""
        self.limited = False
        # Exclusion is about particular documents, and is applied to the finished pairs.
        self._settings = copy.copy(settings)
        self._settings.exclusion = Exclusion()
        self._common = CommonText(keyed)
        self._templates: dict[str, list[LikelyTemplate]] = {key: [] for key in self._common.richest}
        copies = Counter(key for key, _ in keyed)
        self._set = SetCorpus(self.texts, copies, self._common, self._settings)
        self._members = {member.id: member for member in members}
        self._archive = archive
        self._archived_texts: dict[str, Document] = {}
        self._evidence: dict[str, list[Evidence]] = {}

    def run(self, progress: Callable[[str], None]) -> None:
        for keys in ordered_map(self._forward, self._batches()):
            for key in keys:
                progress(self.texts[key].id)
        missing = defaultdict(list)
        for a, b in self.directed:
            if (b, a) not in self.aligned and (b in self.texts or b in self._archived_texts):
                missing[b].append(a)
        for _ in ordered_map(lambda item: self._backward(*item), missing.items()):
            pass
        self._evidence.clear()

    @property
    def likely_templates(self) -> tuple[LikelyTemplate, ...]:
        return tuple(dict.fromkeys(chain(*self._templates.values())))

    def relation_to_set(self, archived: Header) -> Relation:
        namesake = self._members.get(archived.id)
        return relation(namesake, archived) if namesake else Relation.ANOTHERS

    def _batches(self) -> Iterator[list[str]]:
        # Work in Python or in the model is spread better one text at a time.
        is_plain = not (self._settings.needs_source_text or self._settings.options["meaning"])
        keys, characters = [], 0
        for key, document in self.texts.items():
            keys.append(key)
            characters += len(document.text)
            if characters >= _BATCH_CHARACTERS or not is_plain:
                yield keys
                keys, characters = [], 0
        yield keys

    def _forward(self, keys: list[str]) -> list[str]:
        queries, prompts, searched = {}, {}, {}
        for key in keys:
            try:
                queries[key] = query = Query(self.texts[key], self._settings)
            except ReadError as error:
                self.reports[key] = error
                continue
            prompts[key] = prompt = self._common.prompt(key, query)
            searched[key] = query.without(prompt) if prompt else query
        for key, evidence in self._set.search(searched).items():
            try:
                self._finish(key, queries[key], evidence(), prompts[key])
            except ReadError as error:
                self.reports[key] = error
        return keys

    def _finish(self, key: str, query: Query, in_set: Evidence, prompt: WordSet) -> None:
        self._evidence[key] = [in_set]
        if self._archive:
            archived = self._archive.search(query)
            self._evidence[key].append(
                replace(archived, matches=by_key(archived.matches, archived_key))
            )
            self.archived[key] = [match.header for match in archived.matches]
            for header, _, _, text in archived.matches:
                if self.relation_to_set(header) is not Relation.ITSELF:
                    document = header.document(text or "")
                    self._archived_texts.setdefault(archived_key(header), document)
        self.reports[key] = report = self._report(key, query, self._evidence[key], prompt)
        if key in self._templates:
            # A report keeps the words of a text that has nothing but its prompt.
            aside = WordSet(report.positions_aside) if query.counted - prompt else prompt
            self._templates[key] = self._common.likely_templates(key, query, aside)

    def _backward(self, key: str, others: list[str]) -> None:
        """A lookup can find a pair from one side only, and makes none from the archive's side."""
        try:
            query = Query(self.texts.get(key) or self._archived_texts[key], self._settings)
        except ReadError:
            return  # it has no words that count, and so no share
        documents = [self.texts[other] for other in sorted(others)]
        if key not in self._evidence:
            for match in by_key(match_chosen(query, documents)):
                self._report(key, query, [Evidence([match])], NO_WORDS)
            return
        prompt, (own, *archived) = self._common.prompt(key, query), self._evidence[key]
        more = by_key(match_chosen(query.without(prompt) if prompt else query, documents))
        evidence = [replace(own, matches=[*own.matches, *more]), *archived]
        for match in (match for found in evidence for match in found.matches):
            self.directed.pop((key, match.header.id), None)
        self.reports[key] = self._report(key, query, evidence, prompt)

    def _report(self, key: str, query: Query, evidence: list[Evidence], prompt: WordSet) -> Report:
        corpora = []
        for found in evidence:
            self.aligned.update((key, match.header.id) for match in found.matches)
            self.limited |= found.limited
            corpora.append(Found([(m, Relation.ANOTHERS) for m in found.matches], found.others))
        try:
            report, sources = uncredited_report(query, corpora, prompt=prompt)
        except ReadError:  # all of it is quoted from these sources, and quotations are set aside
            report, sources = uncredited_report(query, [])
        self.directed.update(((key, source.id), source) for source in sources)
        return report
