"""Passages and sentences side by side, within a page's budget."""

import re
from dataclasses import dataclass
from typing import Literal

from copytrail.model.report import Passage, SentencePair, Span
from copytrail.views.flow import unbroken
from copytrail.views.labels import page_label, passage_facts, sentence_facts
from copytrail.views.marking import Stretches, beginning, marked, shared_words
from copytrail.views.sentence_rows import by_sentence

# The markup around an excerpt, and around each marked stretch in it.
_OVERHEAD, _PER_TILE = 500, 30
_NOT_SHOWN = "[…]"
_PARAGRAPH_END = re.compile(r"\n\s*(?![a-z\s])")


# Whose unmatched words an anonymised page leaves out. Any of them may be a name.
Mask = Literal["none", "source", "both"]


@dataclass
class Budget:
    characters: int

    def take(self, characters: int) -> bool:
        fits = characters <= self.characters
        if fits:
            self.characters -= characters
        return fits


@dataclass(frozen=True)
class Excerpt:
    facts: str
    rows: list[tuple[Stretches, Stretches, tuple[str, str]]]
    """For each piece: the document's side, the source's side, and the context of the source's."""
    pages: str = ""
    source_pages: str = ""
    shortened: bool = False


def passage_excerpt(passage: Passage, budget: Budget, mask: Mask) -> Excerpt | None:
    """Of the source it holds the pieces alone, with their context unless it is masked."""
    size = sum(p.end - p.start + p.source_end - p.source_start for p in passage.pieces)
    shortened = not budget.take(
        size + _OVERHEAD * len(passage.pieces) + _PER_TILE * len(passage.tiles)
    )
    if shortened and not budget.take(10 * _OVERHEAD):
        return None
    passage = passage if shortened else by_sentence(passage)
    rows = [
        (*_sides(passage, piece, mask), _same_paragraph(*context) if mask == "none" else ("", ""))
        for piece, context in zip(
            passage.pieces[: 1 if shortened else None], passage.context, strict=False
        )
    ]
    if shortened:
        rows = [
            (beginning(ours, 4 * _OVERHEAD), beginning(theirs, 4 * _OVERHEAD), (before, ""))
            for ours, theirs, (before, _) in rows
        ]
    pages = (page_label(on) if on else "" for on in (passage.pages, passage.source_pages))
    return Excerpt(passage_facts(passage), rows, next(pages), next(pages), shortened)


def _sides(passage: Passage, piece: Span, mask: Mask) -> tuple[Stretches, Stretches]:
    ours, theirs = marked(passage, piece)
    return (
        shared_words(passage, piece, of_source=False) if mask == "both" else ours,
        theirs if mask == "none" else shared_words(passage, piece, of_source=True),
    )


def sentence_excerpt(pair: SentencePair, budget: Budget, mask: Mask) -> Excerpt | None:
    if not budget.take(len(pair.text) + len(pair.source_text) + _OVERHEAD):
        return None
    ours = _NOT_SHOWN if mask == "both" else pair.text
    theirs = pair.source_text if mask == "none" else _NOT_SHOWN
    return Excerpt(sentence_facts(pair), [([(ours, False)], [(theirs, False)], ("", ""))])


def _same_paragraph(before: str, after: str) -> tuple[str, str]:
    """The line above an essay's first sentence is usually its writer's name."""
    return unbroken(_PARAGRAPH_END.split(before)[-1]), unbroken(_PARAGRAPH_END.split(after)[0])
