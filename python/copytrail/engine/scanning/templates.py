"""The text that most of a set shares: what is its prompt, and what to point out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import median

from copytrail import _native
from copytrail.engine.query import Query
from copytrail.engine.rules.prompts import (
    FEWEST_HOLDERS,
    Common,
    ends_with,
    prompt_ranges,
    usual_ends,
)
from copytrail.model.document import Document
from copytrail.model.meta import authors
from copytrail.model.scan import LikelyTemplate
from copytrail.model.word_sets import NO_WORDS, WordSet

# In words.
_SHORTEST, _FILLED_IN = 8, 6


def side_files(members: Sequence[Document]) -> Iterator[Document]:
    """Such as cover sheets: under half as long as the longest document of their authors."""
    by_authors: dict[frozenset[str], dict[str, Document]] = {}
    for member in members:
        if names := authors(member.meta):
            by_authors.setdefault(names, {})[member.digest] = member
    for own in by_authors.values():
        longest = max(len(member.text) for member in own.values())
        yield from (member for member in own.values() if 2 * len(member.text) < longest)


class CommonText:
    """Texts go by their keys, so identical documents alone make a cluster and not a template."""

    def __init__(self, texts: Mapping[str, Document], sides: Counter[str]) -> None:
        """`sides` has the side files, each with the number of authors who handed it in. They can
        hold common text, but the other texts give the size of the class."""
        self._texts = texts
        main = sorted(texts.keys() - sides.keys())
        self._count = len(main)
        self._usual_characters = median([len(texts[key].text) for key in main] or [0])
        # Drafts must not add holders to what a few of the main texts share.
        found = self._found(sorted([*main, *sides.elements()])) if sides else {}
        found |= self._found(main)
        held = [found[key] for key in (*main, *sides.elements()) if found[key]]
        ends = [ends_with(runs[0].words[0], runs[-1].words_after) for runs in held]
        self._ends = usual_ends(ends, self._count)
        self._runs = {
            key: [Common(*run.words, run.holders / self._count) for run in runs]
            for key, runs in found.items()
        }
        self._words = {
            key: runs[0].words[1] + runs[0].words_after for key, runs in found.items() if runs
        }
        self.richest = [max(own, key=self._common_words) for own in (main, sorted(sides)) if own]
        """The main text and the side file that have the most of it."""

    def _found(self, keys: list[str]) -> dict[str, list[_native.Common]]:
        least = max(FEWEST_HOLDERS, self._count // 2 + 1)
        found = _native.common_runs([self._texts[key].text for key in keys], least=least)
        return dict(zip(keys, found, strict=True))

    def _common_words(self, key: str) -> int:
        return sum(run.end - run.first for run in self._runs[key])

    def prompt(self, key: str, query: Query) -> WordSet:
        if query.settings.options["keep_stock"]:
            return NO_WORDS
        return self.prompt_in(key) & query.matchable

    def prompt_in(self, key: str) -> WordSet:
        if not self._runs[key]:
            return NO_WORDS
        words, usual = self._words[key], self._usual_characters / len(self._texts[key].text)
        return WordSet(prompt_ranges(self._runs[key], words, usual * words, self._ends))

    def likely_templates(self, key: str, query: Query, aside: WordSet) -> list[LikelyTemplate]:
        """`aside` has the words that don't count in this text."""
        stretches: list[list[Common]] = []
        for run in self._runs[key]:
            if WordSet([run[:2]]) & query.matchable:
                is_near = stretches and run.first - stretches[-1][-1].end <= _FILLED_IN
                stretches += [[*stretches.pop(), run]] if is_near else [[run]]
        templates = []
        for runs in stretches:
            words = WordSet(run[:2] for run in runs)
            [(start, end)] = query.suspect.spans_of([(runs[0].first, runs[-1].end)])
            holders = round(min(run.share for run in runs) * self._count)
            if len(words) >= _SHORTEST:
                is_aside = 2 * len(words & aside) > len(words)
                templates.append(LikelyTemplate(query.document.text[start:end], holders, is_aside))
        return templates
