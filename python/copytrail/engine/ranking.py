"""Orders the texts that match a document, with the likeliest origin first."""

import datetime
from collections.abc import Sequence
from statistics import median

from copytrail import _native
from copytrail.engine.candidates import Candidate
from copytrail.engine.holders import MANY
from copytrail.engine.quoting import quoted_words
from copytrail.model.meta import parse_date
from copytrail.model.report import Tier
from copytrail.model.word_sets import WordSet, union

# Candidates are level if one has this share of the other's triples, give or take a lead-in.
_LEVEL, _LEAD_IN_TRIPLES = 0.85, 3
# A work that the others draw on has this much more of their texts than is usual, and leads the next
# by this factor.
_DRAWN_ON, _CLEAR_LEAD = 0.035, 1.25
_MOST_COMPARED = 100


def triple_starts(words: WordSet) -> WordSet:
    """Those that start a run of three."""
    return words.with_ends_moved(-2)


def drawn_on(candidates: Sequence[Candidate]) -> set[int]:
    """The holder from whom the others take their excerpts, as from a reading that was not named.

    There are several if it can't be told from those who took most.
    """
    by_text = sorted(candidates, key=lambda each: each.match.header.digest)
    holders = list({each.holder: each for each in by_text if each.tier is not Tier.OWN}.values())
    if len(holders) < MANY:
        return set()
    # Such a work also has more of this document than most have.
    holders = sorted(holders, key=lambda each: -len(each.match.triples))[:_MOST_COMPARED]
    texts = [(each.match.signature_of_rest, each.match.header.characters) for each in holders]
    shares = _native.shares_of_others(texts)
    # All may have something in common, such as a prompt.
    usual = median(shares)
    leads = [share - usual for share in shares]
    best = {
        h.holder for h, lead in zip(holders, leads, strict=True) if lead * _CLEAR_LEAD >= max(leads)
    }
    return best if max(leads) >= max(_DRAWN_ON, usual / 2) and len(best) <= MANY else set()


def ranked(candidates: Sequence[Candidate], first: set[int]) -> list[Candidate]:
    """By tier, then by how much of the matched text each has word for word. Of those that are
    level, the first is no student's, has the words unquoted, and is the earliest."""
    if len(candidates) < 2:
        return list(candidates)
    matched = triple_starts(union(each.words for each in candidates))
    held = {each: len(each.match.triples & matched) for each in candidates}

    def group(each: Candidate) -> tuple[Tier, bool]:
        return each.tier, each.holder not in first

    def is_level(each: Candidate, best: Candidate) -> bool:
        return group(each) == group(best) and held[each] + _LEAD_IN_TRIPLES >= _LEVEL * held[best]

    def likelihood(each: Candidate) -> tuple[object, ...]:
        header, words = each.match.header, each.words
        date = parse_date(header.meta["date"]) if header.meta.get("date") else None
        is_quoting = 2 * len(quoted_words(each)) > len(words)
        size = -held[each], -len(words), words.runs, each.identical.runs
        # A name decides only between those that give the same figures.
        name = each.earlier_version or 0, header.id
        return each.is_students, is_quoting, date or datetime.date.max, *size, *name

    levels: list[list[Candidate]] = []
    for each in sorted(candidates, key=lambda each: (group(each), -held[each])):
        if levels and is_level(each, levels[-1][0]):
            levels[-1].append(each)
        else:
            levels.append([each])
    return [each for own in levels for each in (sorted(own, key=likelihood) if own[1:] else own)]
