"""One measured figure and the floor that it must not fall below."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    floor: str = ""
    """For a figure of which less is better, it is a ceiling."""
    holds: bool = True


def at_least(what: str, value: float, floor: float, form: str = "{:.3f}", detail: str = "") -> Row:
    return Row(what, form.format(value) + detail, "≥ " + form.format(floor), value >= floor)


def at_most(what: str, value: float, floor: float, form: str = "{:.3f}", detail: str = "") -> Row:
    return Row(what, form.format(value) + detail, "≤ " + form.format(floor), value <= floor)


def share(what: str, outcomes: Sequence[bool], floor: float) -> Row:
    count = f" ({sum(outcomes):,} of {len(outcomes):,})"
    return at_least(what, sum(outcomes) / len(outcomes), floor, "{:.1%}", count)
