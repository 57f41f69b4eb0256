"""A document under check: its words, and which of them count."""

import copy
from collections.abc import Sequence
from functools import cached_property

from copytrail import _native
from copytrail.engine.rules.quotes import quotation_spans
from copytrail.engine.rules.references import reference_spans
from copytrail.engine.rules.structure import structure_spans
from copytrail.engine.scoring import Scorer
from copytrail.engine.settings import Settings
from copytrail.errors import InputError, ReadError
from copytrail.model.alignment import UNSCORED, Scored
from copytrail.model.document import Document
from copytrail.model.report import AsideReason, Flag, SetAside, StockReason
from copytrail.model.word_sets import WordSet


class Query:
    def __init__(self, document: Document, settings: Settings) -> None:
        self.document = document
        self.settings = settings
        text = document.text
        found: dict[AsideReason, Sequence[tuple[int, int]]] = {
            "hidden": document.layout.hidden,
            "references": () if settings.options["keep_references"] else reference_spans(text),
            "template": settings.template_spans(text),
        }
        self.set_aside = [
            SetAside(*span, reason) for reason, spans in found.items() for span in spans
        ]
        spans = [(item.start, item.end) for item in self.set_aside]
        self.suspect = _native.Suspect(text, set_aside=spans)
        self.matchable = WordSet([(0, self.suspect.words)]) - WordSet(self.suspect.words_in(spans))
        self.require_words(self.matchable, self.set_aside)
        self._scorer = Scorer(document.visible_text, spans, settings)
        self._masked = spans
        self.counted = self.matchable
        self.structure: dict[StockReason, WordSet] = {}
        """Words that don't count but can match, so that the report can say what was left out."""
        if not settings.options["keep_stock"]:
            self._set_structure_aside()

    def _set_structure_aside(self) -> None:
        counted, structure = self.counted, {}
        for reason, spans in structure_spans(self.document).items():
            structure[reason] = WordSet(self.suspect.words_in(spans)) & counted
            counted -= structure[reason]
        if counted:  # otherwise it is what the document is about
            self.counted, self.structure = counted, structure
            for reason, words in structure.items():
                spans = self.suspect.spans_of(words.runs)
                self.set_aside += [SetAside(*span, reason) for span in spans]

    def without(self, words: WordSet) -> "Query":
        """The same, for a search in which these words match nothing."""
        other = copy.copy(self)
        spans = self._masked + self.suspect.spans_of(words.runs)
        other.counted = self.counted - words
        other.suspect = _native.Suspect(self.document.text, set_aside=spans)
        return other

    @cached_property
    def quotations(self) -> list[tuple[int, int]]:
        """By the positions of their words."""
        return self.suspect.words_in(quotation_spans(self.document))

    @cached_property
    def in_quotes(self) -> WordSet:
        return WordSet(self.quotations)

    def require_words(self, counted: WordSet, set_aside: list[SetAside]) -> None:
        if not counted:
            reasons = ", ".join(sorted({item.reason for item in set_aside}))
            raise ReadError(self.document.id, f"has no words left to count (set aside: {reasons})")

    @cached_property
    def flags(self) -> tuple[Flag, ...]:
        disguised = [Flag(word.kind, word.start, word.end) for word in self.suspect.disguises()]
        return (*disguised, *(Flag("hidden-text", *span) for span in self.document.layout.hidden))

    def score(self, source: Document) -> Scored:
        if not self.settings.needs_source_text:
            return UNSCORED
        try:
            return self._scorer.score(source.visible_text)
        except InputError as error:
            # A limit that this document ran into must not end a whole batch.
            raise ReadError(self.document.id, f"cannot be scored: {error}") from error
