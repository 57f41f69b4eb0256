"""A document under check: its words, and which of them count."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from copytrail import _native
from copytrail.courses.classes import NO_CLASS, Class
from copytrail.engine.rules.quotes import quotation_spans
from copytrail.engine.rules.references import reference_spans, without_long_titles
from copytrail.engine.rules.structure import structure_spans
from copytrail.engine.scoring import Scorer
from copytrail.engine.settings import Settings, template_spans
from copytrail.errors import InputError, ReadError
from copytrail.model.alignment import UNSCORED, Scored
from copytrail.model.document import Document
from copytrail.model.header import Header
from copytrail.model.report import AsideReason, Flag, LeftOutReason, SetAside, StockReason
from copytrail.model.word_sets import WordSet, union


class Query:
    def __init__(self, document: Document, settings: Settings, in_class: Class = NO_CLASS) -> None:
        self.document = document
        self.settings = settings
        self.in_class = in_class
        text = document.text
        masked: dict[AsideReason, Sequence[tuple[int, int]]] = {
            "hidden": document.layout.hidden,
            "template": template_spans(text, settings.templates),
        }
        prompt = template_spans(text, in_class.prompts)
        references = [] if settings.options["keep_references"] else reference_spans(text)
        spans = [*chain(*masked.values()), *prompt]
        unsought = list(without_long_titles(text, references))
        self.suspect = _native.Suspect(text, set_aside=spans, unsought=unsought)
        self.matchable = self.every_word - self._words_in(spans)
        self.set_aside = [SetAside(*span, why) for why, own in masked.items() for span in own]
        self.set_aside += [SetAside(*span, "references") for span in references]
        self.labelled: dict[StockReason, WordSet] = {}
        """Words that don't count but can match, so that the report can say what was left out."""
        if references:
            self.labelled["references"] = self._words_in(references)
        self.counted = self.every_word - self._words_in([*chain(*masked.values()), *references])
        self.require_words(self.counted, self.set_aside)
        self._scorer = Scorer(document.visible_text, spans + references, settings)
        self.prompt_words = 0
        if prompt and not self.is_only_prompt:
            self.prompt_words = len(self.counted - self.matchable)
            self._set_aside("prompt", self.counted - self.matchable)
        self._is_labelled = settings.options["keep_stock"]

    @property
    def every_word(self) -> WordSet:
        return WordSet([(0, self.suspect.words)])

    @property
    def is_only_prompt(self) -> bool:
        """Such as a cover sheet in a file of its own. It keeps its words, which match nothing."""
        return not self.counted & self.matchable

    def _words_in(self, spans: Sequence[tuple[int, int]]) -> WordSet:
        return WordSet(self.suspect.words_in(spans))

    def _set_aside(self, reason: AsideReason, words: WordSet) -> None:
        self.counted -= words
        self.set_aside += [SetAside(*span, reason) for span in self.suspect.spans_of(words.runs)]

    def label_structure(self) -> None:
        """Sets aside title pages, thanks and the like. A lookup needs none of it, and so has it
        done while the core searches."""
        if self._is_labelled:
            return
        self._is_labelled = True
        found = {why: self._words_in(own) for why, own in structure_spans(self.document).items()}
        if self.counted - union(found.values()):  # otherwise it is what the document is about
            for reason, words in found.items():
                self.labelled[reason] = words & self.counted
                self._set_aside(reason, self.labelled[reason])

    @cached_property
    def quotations(self) -> list[tuple[int, int]]:
        """By the positions of their words."""
        return self.suspect.words_in(quotation_spans(self.document))

    @cached_property
    def in_quotes(self) -> WordSet:
        return WordSet(self.quotations)

    def count_after_all(self, words: WordSet) -> None:
        """These were taken for references."""
        self.counted |= words
        self.labelled["references"] -= words
        self.set_aside = [item for item in self.set_aside if item.reason != "references"]
        self._set_aside("references", self.labelled["references"])

    def exclusion_of(self, source: Header) -> LeftOutReason | None:
        """A classmate is never left out for a date, or who came first would have no match."""
        meta = {} if self.in_class.is_certain and self.in_class.has(source) else source.meta
        return self.settings.exclusion.reason(source.id, meta)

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
