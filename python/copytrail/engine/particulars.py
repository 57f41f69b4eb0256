"""Matches that rest on numbers and names: tables, forms and stray references."""

from collections import defaultdict
from collections.abc import Sequence

from copytrail._native import is_bibliographic
from copytrail.engine.candidates import Candidate, MatchedPassage
from copytrail.engine.query import Query
from copytrail.model.report import Tier
from copytrail.model.word_sets import WordSet, held_by, union

# Beside this many words of copied prose, they count.
_MUCH_PROSE = 120
# A form has this share of numbers, this share of its particulars replaced, and so few other words.
_FORM_NUMBERS, _FORM_REPLACED, _FORM_WORDING = 0.1, 0.12, 40
# Beside the document, this many others fill it in, each in their own way.
_FILLED_IN_BY = 2
# Fewer different words are no prose, and fewer irregular values no data.
_LEAST_WORDING, _LEAST_VALUES = 5, 20
_LONGEST_STRAY_REFERENCE = 45
_MOSTLY_NAMES = 0.55


def drop_particulars(query: Query, candidates: Sequence[Candidate]) -> WordSet:
    """Gives the words of the numbers and the forms."""
    forms, dropped = _forms(candidates), []
    for candidate in candidates:
        if candidate.tier is Tier.READING or _is_whole_copy(query, candidate):
            continue
        empty = [
            passage
            for passage in candidate.passages
            if _is_numbers(passage)
            or (is_like_a_form(passage) and 2 * len(passage.words & forms) > len(passage.words))
        ]
        stray = [
            passage
            for passage in candidate.passages
            if passage not in empty and (_is_names(passage) or _is_bibliographic(query, passage))
        ]
        if empty or stray:
            prose = candidate.words - union(passage.words for passage in (*empty, *stray))
            if len(prose) < _MUCH_PROSE:
                candidate.leave_out(empty, "stock")
                dropped += [passage.identical for passage in empty]
            candidate.leave_out(stray, "citations")
    return union(dropped)


def is_like_a_form(passage: MatchedPassage) -> bool:
    """So is a paragraph of results that was copied with other figures."""
    makeup = passage.alignment.makeup
    is_mostly_names = 5 * makeup.particulars >= 2 * makeup.words and makeup.numbers > 0
    return (
        makeup.wording <= _FORM_WORDING
        and (makeup.numbers >= _FORM_NUMBERS * makeup.words or is_mostly_names)
        and makeup.replaced >= max(2, _FORM_REPLACED * makeup.particulars)
    )


def _forms(candidates: Sequence[Candidate]) -> WordSet:
    """Copies fill a form in alike, and the versions of one file are one filling."""
    by_id: dict[str, list[MatchedPassage]] = {}
    for candidate in candidates:
        if own := list(filter(is_like_a_form, candidate.passages)):
            by_id.setdefault(candidate.match.header.id, own)
    by_filling = defaultdict(list)
    for passage in (passage for own in by_id.values() for passage in own):
        by_filling[" ".join(passage.alignment.source_text.split())].append(passage.words)
    return held_by(list(map(union, by_filling.values())), _FILLED_IN_BY)


def _is_whole_copy(query: Query, candidate: Candidate) -> bool:
    header = candidate.match.header
    return header.digest == query.document.digest or any(
        found.kind == "verbatim" and len(found.source_text) >= 0.9 * header.characters
        for found in candidate.match.alignments
    )


def _is_numbers(passage: MatchedPassage) -> bool:
    makeup = passage.alignment.makeup
    is_bare = makeup.wording < _LEAST_WORDING or (
        2 * makeup.numbers > makeup.words and makeup.wording < 2 * _LEAST_WORDING
    )
    return is_bare and makeup.values < _LEAST_VALUES


def _is_names(passage: MatchedPassage) -> bool:
    """Such as an address, or a list of abbreviations. Prose in capitals has long runs."""
    makeup = passage.alignment.makeup
    names = makeup.particulars - makeup.numbers
    is_short = makeup.words <= _LONGEST_STRAY_REFERENCE
    return is_short and names > _MOSTLY_NAMES * makeup.words and not passage.is_close


def _is_bibliographic(query: Query, passage: MatchedPassage) -> bool:
    """Such as a stray reference, or the line at the foot of a first page."""
    makeup = passage.alignment.makeup
    if makeup.words > min(4 * makeup.particulars, _LONGEST_STRAY_REFERENCE):
        return False
    start, end, *_ = passage.alignment.span
    texts = query.document.text[start:end], passage.alignment.source_text
    return any(map(is_bibliographic, texts))
