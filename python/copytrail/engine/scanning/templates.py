"""The text that most of a set shares: what is its prompt, and what to point out."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import reduce
from itertools import chain
from operator import or_
from statistics import median

from copytrail import _native
from copytrail.engine.query import Query
from copytrail.engine.rules.prompts import (
    FEWEST_HOLDERS,
    Common,
    Ends,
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


class CommonText:
    """It counts authors, so that nobody's drafts make a template. A text without one counts once
    by its key, so such identical documents make only a cluster."""

    def __init__(self, members: Iterable[tuple[str, Document]]) -> None:
        """Each with its text's key."""
        self._texts: dict[str, Document] = {}
        by_author: defaultdict[Hashable, set[str]] = defaultdict(set)
        for key, member in members:
            self._texts[key] = member
            by_author[authors(member.meta) or key].add(key)
        works = sorted(map(sorted, by_author.values()))
        self._count = len(works)
        texts = [[self._texts[key].text for key in keys] for keys in works]
        least = max(FEWEST_HOLDERS, self._count // 2 + 1)
        found = dict(zip(chain(*works), _native.common_runs(texts, least=least), strict=True))
        self._runs = {
            key: [Common(*run.words, run.holders / self._count) for run in runs]
            for key, runs in found.items()
        }
        held = {key: runs for key, runs in found.items() if runs}
        self._words = {key: runs[0].words[1] + runs[0].words_after for key, runs in held.items()}
        ends = {k: ends_with(runs[0].words[0], runs[-1].words_after) for k, runs in held.items()}
        each = [reduce(or_, (ends.get(key, Ends(0)) for key in keys)) for keys in works]
        self._ends = usual_ends(each, self._count)
        # An author's main text is the answer, and neither a cover sheet nor a handout.
        main = sorted({max(keys, key=self._own_characters) for keys in works})
        self._usual_characters = median([len(self._texts[key].text) for key in main] or [0])
        others = sorted(self._texts.keys() - main)
        self.richest = [max(keys, key=self._common_words) for keys in (main, others) if keys]
        """Of the main texts and of the others, the one that has the most of it."""

    def _common_words(self, key: str) -> int:
        return sum(run.end - run.first for run in self._runs[key])

    def _own_characters(self, key: str) -> tuple[float, int]:
        """Then the shorter, beside which less can pass for a prompt."""
        length = len(self._texts[key].text)
        return length * (1 - self._common_words(key) / self._words.get(key, 1)), -length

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
            # Without what was filled in, which may be a name.
            spans = query.suspect.spans_of(words.runs)
            text = " … ".join(query.document.text[start:end] for start, end in spans)
            holders = round(min(run.share for run in runs) * self._count)
            if len(words) >= _SHORTEST:
                is_aside = 2 * len(words & aside) > len(words)
                templates.append(LikelyTemplate(text, holders, is_aside))
        return templates
