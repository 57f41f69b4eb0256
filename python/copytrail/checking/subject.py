"""A document under check: its words, and which of them count."""

from functools import cached_property

from copytrail import _native
from copytrail.checking.credit import word_set
from copytrail.checking.options import Options
from copytrail.checking.quotes import quotation_spans
from copytrail.checking.references import reference_spans
from copytrail.checking.scoring import Scored, Scorer
from copytrail.document import Document
from copytrail.errors import InputError, ReadError
from copytrail.report import Flag, SetAside


class Subject:
    def __init__(self, document: Document, options: Options) -> None:
        self.document = document
        self.options = options
        text = document.text
        found = {
            "hidden": document.hidden,
            "references": () if options.keep_references else reference_spans(text),
            "template": _native.template_spans(text, options.templates)
            if options.templates
            else (),
        }
        self.set_aside = [
            SetAside(*span, reason) for reason, spans in found.items() for span in spans
        ]
        spans = [(item.start, item.end) for item in self.set_aside]
        self.suspect = _native.Suspect(text, spans)
        self.counted = word_set([(0, self.suspect.words)]) & ~self.words_in(spans)
        self.require_words(self.counted, self.set_aside)
        self._scorer = Scorer(document.visible_text, spans, options)

    def words_in(self, spans: list[tuple[int, int]]) -> int:
        return word_set(self.suspect.words_in(spans)) if spans else 0

    @cached_property
    def in_quotes(self) -> int:
        return self.words_in(quotation_spans(self.document.text))

    def require_words(self, counted: int, set_aside: list[SetAside]) -> None:
        if not counted:
            reasons = ", ".join(sorted({item.reason for item in set_aside}))
            raise ReadError(self.document.id, f"has no words left to count (set aside: {reasons})")

    @cached_property
    def flags(self) -> tuple[Flag, ...]:
        disguised = [Flag(*row) for row in self.suspect.disguises()]
        return (*disguised, *(Flag("hidden-text", *span) for span in self.document.hidden))

    def score(self, source: Document) -> Scored:
        try:
            return self._scorer.score(source.visible_text)
        except InputError as error:
            # A limit that this document ran into must not end a whole batch.
            raise ReadError(self.document.id, f"cannot be scored: {error}") from error
