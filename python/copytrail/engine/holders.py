"""Who has a text. A holder is a person or, where none is known, a work with all its versions."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from copytrail import _native
from copytrail.courses.names import submission
from copytrail.engine.candidates import Candidate
from copytrail.model.components import components
from copytrail.model.meta import people
from copytrail.model.report import Tier
from copytrail.model.word_sets import WordSet, union

# With this many holders, wording is popular.
MANY = 3


def name_holders(candidates: Sequence[Candidate]) -> None:
    """Sets each one's `holder`."""
    if len(candidates) < 2:
        return
    persons = [set(_persons(candidate)) for candidate in candidates]
    works = _native.near_copies([candidate.match.signature for candidate in candidates])
    students = defaultdict(set)
    for candidate, own, work in zip(candidates, persons, works, strict=True):
        if own and candidate.is_students:
            students[work].add(frozenset(own))
    firsts: dict[Hashable, int] = {}
    edges = []
    for place, (candidate, own, work) in enumerate(zip(candidates, persons, works, strict=True)):
        keys = own or {candidate.match.header.id}
        # Students who hand in one text are still several people.
        if len(students[work]) < 2 or not (own and candidate.is_students):
            keys = keys | {work}
        edges += [(firsts.setdefault(key, place), place) for key in keys]
    for candidate, holder in zip(candidates, components(len(candidates), edges), strict=True):
        candidate.holder = holder


def _persons(candidate: Candidate) -> Iterator[Hashable]:
    header = candidate.match.header
    if header.meta and (named := people(header.meta)):
        yield from named
    elif candidate.is_students and (handed_in := submission(header.id)):
        yield handed_in.student


def by_holder(candidates: Sequence[Candidate], of: Callable[[Candidate], WordSet]) -> list[WordSet]:
    """For each holder but the document's own author, the words that any of its texts gives."""
    sets = defaultdict(list)
    for candidate in candidates:
        if candidate.tier is not Tier.OWN:
            sets[candidate.holder].append(of(candidate))
    return list(map(union, sets.values()))
