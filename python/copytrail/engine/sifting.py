"""Takes out the matches that are no evidence: stock wording, forms, numbers and a shared topic.

Apart from the document's own structure, all of it concerns only sources that share little else.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from copytrail.engine.claims import Claim, Shared
from copytrail.engine.query import Query
from copytrail.engine.rules.prompts import (
    FEWEST_HOLDERS,
    Common,
    Ends,
    ends_with,
    prompt_ranges,
    usual_ends,
)
from copytrail.model.meta import authors
from copytrail.model.report import LEAD_IN, StockReason
from copytrail.model.word_sets import NO_WORDS, WordSet, union

# A source that shares this many words, or this much of the document, is never a coincidence.
_MUCH = 120
_MUCH_SHARE = 0.12
_MANY_HOLDERS = 3
_LONGEST_STOCK = 50
# More is a patchwork of popular sentences.
_MOST_STOCK_SHARE = 0.25
# A form has this share of numbers, this share of its particulars replaced, and so few other words.
_FORM_NUMBERS, _FORM_REPLACED, _FORM_WORDING = 0.1, 0.12, 40
_LEAST_WORDING, _LEAST_VALUES = 5, 20
# A form is this much of the document, or is usual in the archive.
_FORM_SHARE = 0.3
# Rarities: a form's and a topic's usual phrase is in one block in 400 and in 200. One that is
# in one block in 100 says nothing.
_USUAL_FORM, _TOPICAL, _SAYS_NOTHING = map(math.log, (400, 200, 100))
# A passage with this tiling score, or a run of this many words, needs no rare phrase.
_CLOSE, _RUN = 0.6, 16
_SURPRISE_NEEDED = 70
_LONGEST_STRAY_REFERENCE = 45
_MOST_COMPARED = 1000


def sift(query: Query, claims: Sequence[Claim], others: int, prompt: WordSet) -> WordSet:
    """Gives the words that are stock, of those that the document's structure leaves.

    `others` is how many texts were searched. `prompt` has the words that a class has in common.
    """
    total = len(query.counted)
    prompt = _held_by_many(prompt, claims) | _prompt(query, claims, others)
    stock = prompt & query.counted
    parts: dict[StockReason, WordSet] = {**query.structure, "stock": stock}
    for reason, words in parts.items():
        for claim in claims if words else ():
            _take_out(claim, claim.shared, words, reason)
    weak = []
    for claim in claims:
        stock |= _drop_numbers_and_forms(query, claim)
        size = len(claim.words)
        if 0 < size < min(_MUCH, total / 2):
            weak.append(claim)
    for claim in weak:
        claim.leave_out((s for s in claim.shared if _is_bibliographic(query, s)), "citations")
    stock |= _drop_what_many_hold([c for c in weak if len(c.words) < _MUCH_SHARE * total], total)
    for claim in weak:
        claim.leave_out((s for s in claim.shared if _is_topical(s)), "topic")
    # What is stock by its wording is so by its meaning too.
    for claim in claims if stock and query.settings.options["meaning"] else ():
        _take_out(claim, (s for s in claim.shared if s.is_by_meaning), stock, "stock")
    return stock


def _take_out(claim: Claim, among: Iterable[Shared], words: WordSet, reason: StockReason) -> None:
    mostly = []
    for shared in [shared for shared in among if shared.words & words]:
        if len(shared.core - words) <= LEAD_IN and (
            2 * len(shared.core & words) >= len(shared.core)
        ):
            mostly.append(shared)
            continue
        if len(shared.words & words) > LEAD_IN:
            claim.note(shared, shared.words & words, reason)
        shared.words, shared.identical = shared.words - words, shared.identical - words
    claim.leave_out(mostly, reason)


def _prompt(query: Query, claims: Sequence[Claim], others: int) -> WordSet:
    searched = min(others, _MOST_COMPARED) + 1
    least = max(FEWEST_HOLDERS, searched // 2 + 1)
    if len(claims) + 1 < least:
        return NO_WORDS
    changes: Counter[int] = Counter()
    for claim in claims:
        for first, end in (tile for s in claim.shared for tile in s.alignment.identical):
            changes[first] += 1
            changes[end] -= 1
    runs, holders, first = [], 1, 0
    for position, change in sorted(changes.items()):
        if holders >= least:
            runs.append(Common(first, position, holders / searched))
        holders, first = holders + change, position
    words = query.suspect.words
    ends = [_ends(claim, len(query.document.text) / words) for claim in claims if claim.shared]
    lengths = sorted(claim.match.header.characters for claim in claims)
    usual = lengths[len(lengths) // 2] / len(query.document.text)
    prompt = WordSet(prompt_ranges(runs, words, usual * words, usual_ends(ends, searched - 1)))
    # With nothing else in it, the document may as well be a copy of what they all quote.
    return prompt if len(prompt) < 0.9 * words else NO_WORDS


def _ends(claim: Claim, characters_a_word: float) -> Ends:
    spans = [shared.alignment.span for shared in claim.shared]
    before, after = (
        min(s[2] for s in spans),
        claim.match.header.characters - max(s[3] for s in spans),
    )
    return ends_with(before / characters_a_word, after / characters_a_word)


def _held_by_many(words: WordSet, claims: Sequence[Claim]) -> WordSet:
    """Last year's essays have the prompt too. A reading that the class copied is one source."""
    levels = [words] + [NO_WORDS] * _MANY_HOLDERS
    for claim in claims if words else ():
        held = claim.words
        levels[1:] = [level | (below & held) for below, level in pairwise(levels)]
    return levels[-1]


def _drop_numbers_and_forms(query: Query, claim: Claim) -> WordSet:
    """By themselves: beside copied prose they count. So does a copy of a whole text."""
    header = claim.match.header
    forms = list(filter(_is_form, claim.shared))
    if sum(shared.alignment.makeup.words for shared in forms) < _FORM_SHARE * query.suspect.words:
        forms = [shared for shared in forms if _is_usual(shared, _USUAL_FORM)]
    empty = dict.fromkeys([*forms, *filter(_is_numbers, claim.shared)])
    if not empty or header.digest == query.document.digest:
        return NO_WORDS
    rest = union(shared.words for shared in claim.shared if shared not in empty)
    found = next(shared.alignment for shared in claim.shared if shared in empty)
    is_whole = found.kind == "verbatim" and len(found.source_text) >= 0.9 * header.characters
    if len(rest) >= _MUCH or is_whole:
        return NO_WORDS
    claim.leave_out(empty, "stock")
    return union(shared.identical for shared in empty)


def _is_numbers(shared: Shared) -> bool:
    makeup = shared.alignment.makeup
    is_bare = makeup.wording < _LEAST_WORDING or (
        2 * makeup.numbers > makeup.words and makeup.wording < 2 * _LEAST_WORDING
    )
    return is_bare and makeup.values < _LEAST_VALUES


def _is_form(shared: Shared) -> bool:
    makeup = shared.alignment.makeup
    is_mostly_names = 5 * makeup.particulars >= 2 * makeup.words and makeup.numbers > 0
    return (
        makeup.wording <= _FORM_WORDING
        and (makeup.numbers >= _FORM_NUMBERS * makeup.words or is_mostly_names)
        and makeup.replaced >= max(2, _FORM_REPLACED * makeup.particulars)
    )


def _is_bibliographic(query: Query, shared: Shared) -> bool:
    """Such as a stray reference, or the line at the foot of a first page."""
    makeup = shared.alignment.makeup
    if makeup.words > min(4 * makeup.particulars, _LONGEST_STRAY_REFERENCE):
        return False
    from copytrail.engine.rules.reference_entries import is_bibliographic

    start, end, *_ = shared.alignment.span
    return is_bibliographic(query.document.text[start:end]) or is_bibliographic(
        shared.alignment.source_text
    )


def _drop_what_many_hold(weak: Sequence[Claim], total: int) -> WordSet:
    if len(weak) < _MANY_HOLDERS:
        return NO_WORDS
    short = [
        (claim, shared)
        for claim in weak
        for shared in claim.shared
        if len(shared.core) <= _LONGEST_STOCK
    ]
    dropped = [pair for place in _places(short) if _has_unrelated_holders(place) for pair in place]
    stock = union(shared.core for _, shared in dropped)
    if len(stock) > _MOST_STOCK_SHARE * total:
        return NO_WORDS
    for claim, shared in dropped:
        claim.leave_out([shared], "stock")
    return union(shared.words for _, shared in dropped)


Place = list[tuple[Claim, Shared]]


def _places(found: Place) -> Iterator[Place]:
    """Matches that mostly overlap one another."""
    place: Place = []
    words = NO_WORDS
    for claim, shared in sorted(found, key=lambda pair: pair[1].alignment.span[:2]):
        smaller = min(len(words), len(shared.words))
        if place and 2 * len(words & shared.words) < smaller:
            yield place
            place, words = [], NO_WORDS
        place.append((claim, shared))
        words |= shared.words
    yield place


def _has_unrelated_holders(place: Place) -> bool:
    """Versions of one work have the same authors, or the same sentences around the passage."""
    unrelated: list[tuple[frozenset[str], list[set[str]]]] = []
    for claim, shared in place:
        header, pieces = claim.match.header, shared.alignment.pieces
        names = authors(header.meta) | {header.id, header.digest}
        around = [
            set(re.findall(r"\w+", text.lower()))
            for text in (pieces[0].context[0], pieces[-1].context[1])
        ]
        if not any(names & other or _is_alike(around, theirs) for other, theirs in unrelated):
            unrelated.append((names, around))
            if len(unrelated) >= _MANY_HOLDERS:
                return True
    return False


def _is_alike(ours: list[set[str]], theirs: list[set[str]]) -> bool:
    return any(
        len(x & y) > max(LEAD_IN, 0.6 * len(x | y)) for x, y in zip(ours, theirs, strict=True)
    )


def _is_usual(shared: Shared, rarity: float) -> bool:
    rarities = shared.alignment.makeup.rarities
    return sum(rarities) < rarity * len(rarities)


def _is_topical(shared: Shared) -> bool:
    """Loose, and made of the archive's everyday phrases. A looser one needs more others."""
    found = shared.alignment
    if found.score >= _CLOSE or any(end - first >= _RUN for first, end in found.identical):
        return False
    surprise = sum(max(0, rarity - _SAYS_NOTHING) for rarity in found.makeup.rarities)
    return _is_usual(shared, _TOPICAL) and surprise < _SURPRISE_NEEDED * (
        _CLOSE + 0.1 - found.score
    )
