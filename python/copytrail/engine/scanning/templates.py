"""The text that most of a set shares: what is its prompt, and what to point out."""

from collections.abc import Mapping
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
from copytrail.model.scan import LikelyTemplate
from copytrail.model.word_sets import NO_WORDS, WordSet

# In words.
_SHORTEST, _FILLED_IN = 8, 6


class CommonText:
    """Texts go by their keys, so identical documents alone make a cluster and not a template."""

    def __init__(self, texts: Mapping[str, Document]) -> None:
        self._texts = texts
        self._count, keys = len(texts), sorted(texts)
        self._usual_characters = median([len(text.text) for text in texts.values()] or [0])
        least = max(FEWEST_HOLDERS, len(keys) // 2 + 1)
        found = _native.common_runs([texts[key].text for key in keys], least=least)
        ends = [ends_with(runs[0].words[0], runs[-1].words_after) for runs in found if runs]
        self._ends = usual_ends(ends, len(keys))
        self._runs = {
            key: [Common(*run.words, run.holders / len(keys)) for run in runs]
            for key, runs in zip(keys, found, strict=True)
        }
        self._words = {
            key: runs[0].words[1] + runs[0].words_after
            for key, runs in zip(keys, found, strict=True)
            if runs
        }
        self.richest = max(
            keys, key=lambda key: sum(r.end - r.first for r in self._runs[key]), default=""
        )
        """The text that has the most of it."""

    def prompt(self, key: str, query: Query) -> WordSet:
        if query.settings.options["keep_stock"]:
            return NO_WORDS
        return self.prompt_in(key) & query.matchable

    def prompt_in(self, key: str) -> WordSet:
        if not self._runs[key]:
            return NO_WORDS
        words, usual = self._words[key], self._usual_characters / len(self._texts[key].text)
        return WordSet(prompt_ranges(self._runs[key], words, usual * words, self._ends))

    def likely_templates(self, query: Query, aside: WordSet) -> tuple[LikelyTemplate, ...]:
        """`query` is the richest text, and `aside` the words that don't count in it."""
        stretches: list[list[Common]] = []
        for run in self._runs[self.richest]:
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
        return tuple(templates)
