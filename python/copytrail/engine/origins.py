"""Decides which of the texts that match a document are its sources."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from copytrail.engine.candidates import SURE_RUN, Candidate, MatchedPassage
from copytrail.engine.common import Popularity, formulas_among, is_quotation
from copytrail.engine.evidence import NOTHING, Explained, is_substantial, with_own_evidence
from copytrail.engine.holders import MANY
from copytrail.engine.query import Query
from copytrail.engine.quoting import Quoting, quoted_words
from copytrail.engine.ranking import drawn_on, ranked
from copytrail.engine.rarity import Rarity
from copytrail.model.report import Tier
from copytrail.model.word_sets import NO_WORDS, WordSet, union

_CHANCE_WORDS = 2


class Verdict(NamedTuple):
    ranked: list[Candidate]
    """With only the passages that count."""
    common: WordSet
    formulas: WordSet


def weigh(query: Query, candidates: Sequence[Candidate], rarity: Rarity) -> Verdict:
    """Origins come first, then common wording, and last the author's own work."""
    weighing = _Weighing(query, candidates, rarity)
    others = [each for each in weighing.ranked if each.tier is not Tier.OWN]
    for candidate in others:
        weighing.accept_if_origin(candidate)
    formulas = weighing.accept_common(others)
    for candidate in weighing.ranked[len(others) :]:
        weighing.accept_if_origin(candidate)
    if query.settings.options["keep_stock"]:
        return Verdict(weighing.ranked, weighing.common | (formulas - weighing.counted), NO_WORDS)
    for candidate in weighing.ranked:
        weighing.settle(candidate)
    return Verdict(weighing.ranked, weighing.common, formulas - weighing.counted)


class _Weighing:
    def __init__(self, query: Query, candidates: Sequence[Candidate], rarity: Rarity) -> None:
        self._popularity = Popularity(candidates)
        self._drawn_on = drawn_on(
            [each for each in candidates if each.words & self._popularity.words]
        )
        self.ranked = ranked(candidates, self._drawn_on)
        self.counted = self.common = NO_WORDS
        self._query = query
        self._rarity = rarity
        self._quoting = Quoting(candidates)
        self._accepted: set[MatchedPassage] = set()
        self._formulas: set[MatchedPassage] = set()
        self._origins: list[Candidate] = []
        self._origin_holders: set[int] = set()
        self._evident_works: set[int] = set()
        self._explained = NOTHING
        """What the origins have."""
        self._readings = NOTHING
        """What the evident ones have."""
        self._accounted_for = NOTHING
        """What those have whose popular passages count too."""

    def accept_if_origin(self, candidate: Candidate) -> None:
        popular = self._popularity.beside(candidate)
        explained = self._explained._replace(words=self.counted)
        if is_evident := self._is_evident_origin(candidate):
            self._readings |= Explained.by(candidate)
            if not candidate.is_students:
                self._evident_works.add(candidate.holder)
        if is_evident or is_substantial(candidate, explained | popular):
            self._accept(candidate.passages)
            self._accounted_for |= Explained.by(candidate)
        elif passages := with_own_evidence(
            candidate, explained, popular, self._rarity, self._readings
        ):
            before = self.counted
            self._accept(passages)
            if candidate.tier is not Tier.OWN:
                self.common |= (self.counted - before) & popular.words
        else:
            return
        self._origins.append(candidate)
        self._origin_holders.add(candidate.holder)
        self._explained |= Explained.by(candidate)

    def accept_common(self, candidates: Sequence[Candidate]) -> WordSet:
        """Gives the words of the formulas, which it does not accept."""
        popular = []
        for candidate in candidates if self._popularity.words else ():
            explained = self.counted | self._accounted_for.within(candidate)
            popular += [
                (candidate, passage)
                for passage in self._undecided(candidate)
                if passage.is_mostly(self._popularity.words) and passage.adds_to(explained)
            ]
        before = self.counted
        # One of these may be a reading, which is never stock.
        self._accept([passage for each, passage in popular if each.holder in self._drawn_on])
        popular = [pair for pair in popular if pair[1].adds_to(self.counted)]
        self._formulas = set(formulas_among(self._query, popular, self._quoting))
        for candidate, passage in popular:
            is_new = passage not in self._formulas and passage.adds_to(self.counted)
            if is_new and self._is_more_than_a_topic(candidate, passage):
                if not (passage.is_close or candidate is self.ranked[0]):
                    passage.keep_to(self._popularity.words)
                self._accept([passage])
        self.common |= self.counted - before
        for candidate in candidates if self.common else ():
            shares_it = any(passage.is_mostly(self.common) for passage in candidate.passages)
            candidate.is_common = shares_it and not self._has_origin(candidate)
        return union(passage.words for passage in self._formulas)

    def settle(self, candidate: Candidate) -> None:
        """What has no evidence of its own adds no word, short of a long run."""
        if not (undecided := self._undecided(candidate)):
            return
        candidate.is_explained = len(undecided) == len(candidate.passages)
        is_listed = not candidate.is_explained or self._is_peer(candidate)
        for passage in undecided:
            runs, is_counted = self._lost_runs(passage), passage.is_mostly(self.counted)
            is_common = passage.is_mostly(self.common) and passage not in self._formulas
            if runs or (is_counted and is_listed) or is_common:
                self.common |= (runs - self.counted) & self._popularity.words
                self.counted |= runs
                passage.keep_to(self.counted)
            elif is_counted:
                candidate.leave_out([passage], "explained")
            else:
                candidate.leave_out([passage], "stock" if passage in self._formulas else "topic")

    def _lost_runs(self, passage: MatchedPassage) -> WordSet:
        """Its long runs that don't count yet, but for a chance word or two beside one that does."""
        if not passage.sure_runs - self.counted:
            return NO_WORDS
        runs = (WordSet([run]) for run in passage.sure_runs.runs)
        return union(
            run for run in runs if len(run & self.counted) < max(SURE_RUN, len(run) - _CHANCE_WORDS)
        )

    def _is_evident_origin(self, candidate: Candidate) -> bool:
        """A reading, a work that the others draw on, or the only one that does not quote."""
        if candidate.tier is Tier.READING:
            return True
        if self._is_drawn_on(candidate):
            explained = self._explained.within(candidate)
            return any(passage.adds_to(explained) for passage in candidate.passages)
        if candidate is not self.ranked[0] or candidate.is_students or not self._popularity.words:
            return False
        counts = map(self._quoting.holders_of, candidate.passages)
        return not quoted_words(candidate) and all(
            quoters == holders - 1 >= MANY for holders, quoters in counts
        )

    def _is_drawn_on(self, candidate: Candidate) -> bool:
        return self._drawn_on == {candidate.holder}

    def _is_more_than_a_topic(self, candidate: Candidate, passage: MatchedPassage) -> bool:
        """It is close, or a quotation, or would count if only this one had it."""
        if passage.is_close or is_quotation(self._query, passage, self._quoting):
            return True
        alone = replace(candidate, passages=[passage])
        explained = self._accounted_for._replace(words=self.counted)
        return is_substantial(alone, explained) or bool(
            with_own_evidence(alone, explained, NOTHING, self._rarity)
        )

    def _is_peer(self, candidate: Candidate) -> bool:
        """It is a version of an origin, or has only lost to one that is no likelier than it."""
        # A student who hands in the reading is no source for those who quote it.
        has_copied_it = candidate.is_students and candidate.holder in self._evident_works
        if self._has_origin(candidate) and not has_copied_it:
            return True
        explained = NOTHING
        for origin in self._origins:
            is_earlier = (origin.tier, origin.is_students) < (candidate.tier, candidate.is_students)
            if (is_earlier and candidate.tier < Tier.LATER) or self._is_drawn_on(origin):
                explained |= Explained.by(origin)
        return is_substantial(candidate, explained) or bool(
            with_own_evidence(
                candidate, explained, self._popularity.beside(candidate), self._rarity
            )
        )

    def _has_origin(self, candidate: Candidate) -> bool:
        """It is one, or another text of its holder's is."""
        return candidate.holder in self._origin_holders

    def _accept(self, passages: list[MatchedPassage]) -> None:
        self._accepted.update(passages)
        self.counted |= union(passage.words for passage in passages)

    def _undecided(self, candidate: Candidate) -> list[MatchedPassage]:
        return [passage for passage in candidate.passages if passage not in self._accepted]
