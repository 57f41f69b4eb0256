"""One measured figure beside its target."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    target: str = ""
    met: bool = True


def at_least(what: str, value: float, target: float, form: str = "{:.3f}", detail: str = "") -> Row:
    return Row(what, form.format(value) + detail, "≥ " + form.format(target), value >= target)


def at_most(what: str, value: float, target: float, form: str = "{:.3f}", detail: str = "") -> Row:
    return Row(what, form.format(value) + detail, "≤ " + form.format(target), value <= target)


def share(what: str, outcomes: Sequence[bool], target: float) -> Row:
    count = f" ({sum(outcomes):,} of {len(outcomes):,})"
    return at_least(what, sum(outcomes) / len(outcomes), target, "{:.1%}", count)
