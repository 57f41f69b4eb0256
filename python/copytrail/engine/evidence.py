"""Whether a text has evidence of its own: rare wording that better sources don't explain.

It is counted in triples, which are runs of three identical words.
"""

from typing import NamedTuple

from copytrail.engine.candidates import Candidate, MatchedPassage
from copytrail.engine.particulars import is_like_a_form
from copytrail.engine.ranking import triple_starts
from copytrail.engine.rarity import Rarity
from copytrail.model.word_sets import NO_WORDS, WordSet, union

# With this many a source is substantial, and all that it shares counts.
_SUBSTANTIAL = 40
# A close passage needs this many, or this share of all that it has.
_ENOUGH, _ENOUGH_SHARE = 10, 0.7
# And a phrase that is not everyday, unless it has a long run. See `Rarity`.
_SURPRISE_IF_CLOSE = 3.0
# However loose, so much of a document is no coincidence.
_MUCH_OF_DOCUMENT = 0.4
# Other passages need rare phrases: this much surprise for each phrase, and this much over. A
# field's routine wording has many phrases that are each a little rare.
_SURPRISE_EACH, _SURPRISE_OVER = 1.6, 0.4
_MOST_PHRASES = 30
# It takes more from passages that partly rest on a reading's wording.
_SURPRISE_IF_ALIKE = 6.0
# A long passage has more chances of rare phrases, and needs one more for every so many words.
_WORDS_FOR_A_PHRASE = 120
# The share of a passage that is not identical. One that is closer needs less for each phrase.
_LOOSEST = 0.6


class Explained(NamedTuple):
    """What of a document is no evidence for a further source."""

    words: WordSet
    triples: WordSet
    """By the words that start them."""

    @classmethod
    def by(cls, origin: Candidate) -> "Explained":
        return cls(origin.words, origin.match.triples)

    def within(self, candidate: Candidate) -> WordSet:
        """Its words, with those of the triples that the candidate has too."""
        return self.words | (candidate.match.triples & self.triples).with_ends_moved(2)

    def __or__(self, other: "Explained") -> "Explained":
        return Explained(self.words | other.words, self.triples | other.triples)


NOTHING = Explained(NO_WORDS, NO_WORDS)


def is_substantial(candidate: Candidate, explained: Explained) -> bool:
    own = candidate.match.triples - explained.triples
    return len(own) >= _SUBSTANTIAL and len(own & triple_starts(candidate.words)) >= _SUBSTANTIAL


def with_own_evidence(
    candidate: Candidate,
    explained: Explained,
    popular: Explained,
    rarity: Rarity,
    reading: Explained = NOTHING,
) -> list[MatchedPassage]:
    """Its passages that few others have, if together they are evidence. Otherwise none.

    `reading` is what of the explained wording is from a text that all draw on.
    """
    if not (rare := [each for each in candidate.passages if not each.is_mostly(popular.words)]):
        return []
    known, shared = explained | popular, candidate.match.triples
    own = shared - known.triples
    close = [passage for passage in rare if _is_close_and_own(passage, shared, own)]
    if any(passage.sure_runs for passage in close):
        return rare
    if any(_is_surprising(passage, rarity) for passage in close):
        return rare
    words = known.within(candidate)
    new = [passage for passage in rare if passage.adds_to(words)]
    prose = union(passage.words for passage in new if not is_like_a_form(passage))
    if len(prose) >= _MUCH_OF_DOCUMENT * rarity.words:
        return rare
    # Two who reword one text also hit on the same new words now and then.
    is_alike = len(shared & reading.triples & triple_starts(candidate.words)) > 1
    needed = _SURPRISE_IF_ALIKE if is_alike else _SURPRISE_OVER
    leads = (sum(_lead(each, rarity, words, roughly) for each in new) for roughly in (True, False))
    return rare if new and any(lead >= needed for lead in leads) else []


def _is_surprising(passage: MatchedPassage, rarity: Rarity) -> bool:
    """One without phrases is made of short words, of which the archive knows nothing."""
    both = (rarity.surprises(passage, NO_WORDS, roughly) for roughly in (True, False))
    return any(not surprises or sum(surprises) >= _SURPRISE_IF_CLOSE for surprises in both)


def _lead(passage: MatchedPassage, rarity: Rarity, without: WordSet, roughly: bool) -> float:
    """How much rarer its phrases are than those of a routine passage that is as loose."""
    # Only the rarest count, so that everyday words around them do no harm.
    rarest = sorted(rarity.surprises(passage, without, roughly), reverse=True)[:_MOST_PHRASES]
    each = _SURPRISE_EACH * min(1, (1 - passage.alignment.score) / _LOOSEST) ** 2
    return max(0, sum(rarest) - each * (len(rarest) + len(passage.words) / _WORDS_FOR_A_PHRASE))


def _is_close_and_own(passage: MatchedPassage, shared: WordSet, own: WordSet) -> bool:
    if not passage.is_close or is_like_a_form(passage):
        return False
    starts = triple_starts(passage.words)
    return len(own & starts) >= min(_ENOUGH, _ENOUGH_SHARE * len(shared & starts))
