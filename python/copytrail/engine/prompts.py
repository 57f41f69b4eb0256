"""Finds a class's prompt or cover sheet: what four in five have, and no outside work does."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from copytrail import _native
from copytrail.courses.classes import Class
from copytrail.engine.corpus import Corpus
from copytrail.engine.holders import MANY
from copytrail.engine.query import Query
from copytrail.engine.readings import Readings
from copytrail.engine.settings import Settings
from copytrail.errors import ReadError
from copytrail.model.alignment import Match
from copytrail.model.document import Document
from copytrail.model.meta import people
from copytrail.model.scan import LikelyTemplate
from copytrail.model.word_sets import NO_WORDS, WordSet, held_by, union

# In a smaller class, shared text is a case and not a pattern.
FEWEST_AUTHORS = 4
# So many stand for a larger class.
MOST_AUTHORS = 200
_SHARE_OF_CLASS = 0.8
# A prompt leaves room for an answer: this share of the usual text, and at least so many words.
_ANSWER_SHARE, _SHORTEST_ANSWER = 1 / 3, 90
# All in words. A gap this short is a name or a date that was filled in.
_FILLED_IN = 12
# So much may stand before a cover page or a prompt, or after a closing one.
MARGIN = 40
_LONGEST_PROMPT = 400
_SHORTEST_QUESTION, _LONGEST_QUESTION = 7, 60
# A cover sheet that stands before a prompt is no longer.
_COVER_CHARACTERS = 2000

Stretch = list[_native.Common]
"""Runs of words with only short gaps between them."""


class _Text(NamedTuple):
    document: Document
    runs: list[_native.Common]
    """Those that four in five have."""

    @property
    def words(self) -> int:
        return self.runs[0].words[1] + self.runs[0].words_after

    @property
    def own_characters(self) -> tuple[float, int]:
        """Then the shorter, beside which less can pass for a prompt."""
        length = len(self.document.text)
        return length * (1 - _length(self.runs) / self.words if self.runs else 1), -length


def find_prompts(
    documents: Sequence[Document],
    in_class: Class,
    corpus: Corpus,
    readings: Readings,
    settings: Settings,
) -> tuple[LikelyTemplate, ...]:
    """`documents` are the class's, and `corpus` has them and all else that is searched."""
    if settings.options["keep_stock"]:
        return ()
    by_author: defaultdict[Hashable, dict[str, Document]] = defaultdict(dict)
    for document in documents:
        by_author[people(document.meta) or document.digest][document.digest] = document
    works = [[own[digest] for digest in sorted(own)] for own in by_author.values()]
    works = sorted(works, key=lambda own: [each.digest for each in own])[:MOST_AUTHORS]
    sampled, works = len(works), _without_near_copies(works)
    prompts = []
    for text, holders in _shared_stretches(works) if len(works) >= FEWEST_AUTHORS else ():
        try:
            query = Query(Document(text), settings)
        except ReadError:  # it is set aside already
            continue
        outside = [
            match
            for match in corpus.search(query).matches
            if match.alignments
            and not (in_class.has(match.header) or query.exclusion_of(match.header))
        ]
        copied = union(map(_words, readings.search(query).matches)) | _from_one_work(outside, works)
        if len(own := query.matchable - copied) >= _SHORTEST_QUESTION or not copied:
            parts = (text[start:end] for start, end in query.suspect.spans_of(own.runs))
            count = round(holders * len(by_author) / sampled)
            prompts.append(LikelyTemplate(" … ".join(parts), count, set_aside=True))
    return tuple(dict.fromkeys(prompts))


def _without_near_copies(works: list[list[Document]]) -> list[list[Document]]:
    """Without an author, a text's mirrors and drafts are one work."""
    unnamed = [own for own in works if not people(own[0].meta)]
    firsts = _native.near_copies([_native.signature(own[0].text) for own in unnamed])
    return [own for own in works if people(own[0].meta)] + [
        unnamed[at] for at in sorted(set(firsts))
    ]


def _shared_stretches(works: list[list[Document]]) -> Iterator[tuple[str, int]]:
    """Each text that has the place and the size of a prompt, and how many authors have it."""
    least = max(FEWEST_AUTHORS, math.ceil(_SHARE_OF_CLASS * len(works)))
    found = iter(_native.common_runs([[d.text for d in own] for own in works], least=least))
    authors = [[_Text(document, next(found)) for document in own] for own in works]
    # An author's main text is the answer, and neither a cover sheet nor a handout.
    main = [max(own, key=lambda text: text.own_characters) for own in authors]
    others = [
        text for own, first in zip(authors, main, strict=True) for text in own if text is not first
    ]
    usual = median(len(text.document.text) for text in main)
    ends = [
        2 * sum(any(text.runs and has(text.runs) for text in own) for own in authors) > len(authors)
        for has in (_opens, _closes)
    ]
    for texts in (main, others):
        each = ((text, _prompt_stretches(text, usual, *ends)) for text in texts if text.runs)
        fullest = max(each, key=lambda pair: sum(map(_length, pair[1])), default=None)
        for stretch in fullest[1] if fullest else ():
            whole = fullest[0].document.text if fullest else ""
            spans = _native.word_spans(whole, WordSet(run.words for run in stretch).runs)
            # Without what was filled in, which may be a name.
            yield " … ".join(whole[s:e] for s, e in spans), min(run.holders for run in stretch)


def _prompt_stretches(
    text: _Text, usual_characters: float, most_open: bool, most_close: bool
) -> list[Stretch]:
    """A prompt opens or closes most documents, or is several short questions."""
    usual = text.words * usual_characters / len(text.document.text)
    if usual - _length(text.runs) < max(_ANSWER_SHARE * usual, _SHORTEST_ANSWER):
        return []
    stretches: list[Stretch] = []
    for run in text.runs:
        if stretches and run.words[0] - stretches[-1][-1].words[1] <= _FILLED_IN:
            stretches[-1].append(run)
        else:
            stretches.append([run])
    questions = [
        own for own in stretches if _SHORTEST_QUESTION <= _length(own) <= _LONGEST_QUESTION
    ]
    return [
        own
        for own in stretches
        if (len(questions) > 1 and own in questions)
        or (
            ((most_open and _opens(own)) or (most_close and _closes(own)))
            and _length(own) <= max(_LONGEST_PROMPT, usual / 5)
        )
    ]


def _from_one_work(matches: list[Match], works: list[list[Document]]) -> WordSet:
    """The words that one or two works have. More are earlier classes' essays, unless they have a
    long passage in mid-text."""
    if not matches:
        return NO_WORDS
    ours = [_native.signature(document.text) for own in works for document in own]
    groups = _native.near_copies([*ours, *(match.signature for match in matches)])
    by_work: defaultdict[int, list[WordSet]] = defaultdict(list)
    first_version: dict[str, int] = {}
    for match, work in zip(matches, groups[len(ours) :], strict=True):
        # A copy of one student's essay is no work, but what several have copied whole is.
        if groups[: len(ours)].count(work) != 1:
            by_work[first_version.setdefault(match.header.id, work)].append(_words(match))
    held = list(map(union, by_work.values()))
    is_within = 2 * sum(map(_is_in_the_middle, matches)) > len(matches)
    if is_within and len(union(held)) > _LONGEST_QUESTION:
        return union(held)
    return union(held) - held_by(held, MANY)


def _is_in_the_middle(match: Match) -> bool:
    spans = [found.span for found in match.alignments]
    first, last = min(span[2] for span in spans), max(span[3] for span in spans)
    return min(first, match.header.characters - last) > _COVER_CHARACTERS


def _words(match: Match) -> WordSet:
    return WordSet(piece.words for found in match.alignments for piece in found.pieces)


def _length(runs: Stretch) -> int:
    return sum(run.words[1] - run.words[0] for run in runs)


def _opens(runs: Stretch) -> bool:
    return runs[0].words[0] <= MARGIN


def _closes(runs: Stretch) -> bool:
    return runs[-1].words_after <= MARGIN
