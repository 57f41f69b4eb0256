"""Wording that many have: which of it is a formula that does not count, and which is common."""

from collections import defaultdict
from collections.abc import Sequence

from copytrail.engine.candidates import Candidate, MatchedPassage
from copytrail.engine.evidence import NOTHING, Explained
from copytrail.engine.holders import MANY, by_holder
from copytrail.engine.query import Query
from copytrail.engine.quoting import Quoting
from copytrail.model.word_sets import held_by, union

# In words that are identical, but not in a row.
_LONGEST_FORMULA = 50
# One text that has this many of them, in several passages, shares more than formulas.
_MOST_FROM_ONE = 80
# More of a document than this is a patchwork of popular sentences.
_MOST_FORMULAS = 0.25
# Wording is a quotation if one in this many of its holders marks it so.
_QUOTED_ONE_IN = 5


class Popularity:
    """What three or more holders have."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._students = {each.holder for each in candidates if each.is_students}
        works = [each for each in candidates if each.holder not in self._students]
        self._among_all = _popular(candidates)
        self._among_works = _popular(works) if self._students else self._among_all
        self.words = self._among_all.words

    def beside(self, candidate: Candidate) -> Explained:
        """Students who copied an article don't make its wording any less its own."""
        return self._among_all if candidate.holder in self._students else self._among_works


def _popular(candidates: Sequence[Candidate]) -> Explained:
    if len(candidates) < MANY:
        return NOTHING
    words = by_holder(candidates, lambda each: each.words)
    triples = by_holder(candidates, lambda each: each.match.triples)
    return Explained(held_by(words, MANY), held_by(triples, MANY))


def is_quotation(query: Query, passage: MatchedPassage, quoting: Quoting) -> bool:
    """Nobody quotes a formula or a topic."""
    if 2 * len(passage.core & query.in_quotes) >= len(passage.core):
        return True
    holders, quoters = quoting.holders_of(passage)
    return quoters > 1 and _QUOTED_ONE_IN * quoters >= holders


def formulas_among(
    query: Query, popular: Sequence[tuple[Candidate, MatchedPassage]], quoting: Quoting
) -> list[MatchedPassage]:
    """Of the popular passages that no origin accounts for, those that don't count."""
    cores = defaultdict(list)
    for candidate, passage in popular:
        cores[candidate].append(passage.core)
    shares_much = {each for each, own in cores.items() if len(union(own)) >= _MOST_FROM_ONE}
    formulas = [
        passage
        for candidate, passage in popular
        if len(passage.core) <= _LONGEST_FORMULA
        and candidate not in shares_much
        and not (passage.sure_runs or is_quotation(query, passage, quoting))
    ]
    is_patchwork = len(union(p.core for p in formulas)) > _MOST_FORMULAS * len(query.counted)
    return [] if is_patchwork else formulas
