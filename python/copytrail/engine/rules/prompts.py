"""Tells a cover page or a prompt that most of a class has from a text that most of it copied."""

from collections.abc import Sequence
from enum import Flag, auto
from functools import reduce
from operator import or_
from typing import NamedTuple

# Among fewer documents, shared text is a case and not a pattern.
FEWEST_HOLDERS = 4
_NEARLY_ALL = 0.9
_MOST_OF_USUAL = 2 / 3
# All in words. A gap this short is a name or a date that was filled in.
_FILLED_IN = 12
# So much may stand before a cover page or a prompt, or after a closing one.
_MARGIN = 40
_LONGEST_PROMPT, _SHORTEST_ANSWER = 400, 90
_SHORTEST_QUESTION, _LONGEST_QUESTION = 7, 60


class Ends(Flag):
    START = auto()
    END = auto()


class Common(NamedTuple):
    """Words of a document, and the share of the set that has them."""

    first: int
    end: int
    share: float


def prompt_ranges(
    runs: Sequence[Common], words: int, usual_words: float, ends: Ends
) -> list[tuple[int, int]]:
    """A prompt opens or closes the document, or is several short questions that nearly all have.

    `usual_words` is the length of the set's middling document, much of which is an answer.
    `ends` are those at which most of the set has common text.
    """
    if _length(runs) > min(_MOST_OF_USUAL * usual_words, usual_words - _SHORTEST_ANSWER):
        return []
    stretches: list[list[Common]] = []
    for run in runs:
        if stretches and run.first - stretches[-1][-1].end <= _FILLED_IN:
            stretches[-1].append(run)
        else:
            stretches.append([run])
    outer = [own for own in stretches if ends_with(own[0].first, words - own[-1].end) & ends]
    prompts = [own for own in outer if _is_prompt(own, usual_words)]
    questions = [own for own in stretches if _is_question(own)]
    if len(questions) > 1:
        prompts += questions
    return [(run.first, run.end) for own in prompts for run in own]


def ends_with(words_before: float, words_after: float) -> Ends:
    ends = Ends.START if words_before <= _MARGIN else Ends(0)
    return ends | Ends.END if words_after <= _MARGIN else ends


def usual_ends(each: Sequence[Ends], documents: int) -> Ends:
    usual = (end for end in Ends if 2 * sum(end in own for own in each) > documents)
    return reduce(or_, usual, Ends(0))


def _length(runs: Sequence[Common]) -> int:
    return sum(run.end - run.first for run in runs)


def _is_in_nearly_all(runs: list[Common]) -> bool:
    return sum(run.share * (run.end - run.first) for run in runs) >= _NEARLY_ALL * _length(runs)


def _is_prompt(runs: list[Common], usual_words: float) -> bool:
    is_minor = 3 * _length(runs) < usual_words
    is_short = _length(runs) <= max(_LONGEST_PROMPT, usual_words / 5)
    return is_short and (is_minor or _is_in_nearly_all(runs))


def _is_question(runs: list[Common]) -> bool:
    return _SHORTEST_QUESTION <= _length(runs) <= _LONGEST_QUESTION and _is_in_nearly_all(runs)
