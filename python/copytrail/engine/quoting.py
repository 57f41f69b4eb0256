"""Which of a document's words its sources have as a quotation, and so from someone else."""

import re
from collections.abc import Sequence
from functools import cached_property

from copytrail.engine.candidates import Candidate, MatchedPassage
from copytrail.engine.holders import by_holder
from copytrail.model.word_sets import WordSet, union

_OPEN_QUOTATION = re.compile(r'["“„«「][^.!?"”»」]*\Z')
_OPENING_MARK = re.compile(r"""["“„«「‘'](?<![^\s(:,].)[\w.…]""")


def quoted_words(candidate: Candidate) -> WordSet:
    return union(passage.words for passage in candidate.passages if _is_quoted(passage))


def _is_quoted(passage: MatchedPassage) -> bool:
    found = passage.alignment
    before = found.pieces[0].context[0]
    return bool(_OPEN_QUOTATION.search(before) or _OPENING_MARK.search(found.source_text))


class Quoting:
    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._candidates = candidates
        self._counted: dict[tuple[tuple[int, int], ...], tuple[int, int]] = {}

    def holders_of(self, passage: MatchedPassage) -> tuple[int, int]:
        """How many holders have most of it, and how many of them quote it."""
        core = passage.core
        if (key := tuple(core.runs)) not in self._counted:
            held, quoted = (
                sum(2 * len(words & core) >= len(core) for words in sets) for sets in self._sets
            )
            self._counted[key] = held, quoted
        return self._counted[key]

    @cached_property
    def _sets(self) -> tuple[list[WordSet], list[WordSet]]:
        quoted = list(filter(None, by_holder(self._candidates, quoted_words)))
        return by_holder(self._candidates, lambda each: each.words) if quoted else [], quoted
