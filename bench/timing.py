"""Times contenders in turn, so that a slow moment of the machine hits them all."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import copytrail


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def race(*contenders: Callable[[], Any], rounds: int = 9) -> tuple[list[float], list[Any]]:
    """Each one's median time, and its answer from a first run that is not timed."""
    answers = [contender() for contender in contenders]
    times = [[seconds(contender) for contender in contenders] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)], answers


def both(ours: float, theirs: float) -> str:
    def shown(value: float) -> str:
        return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.3g} ms"

    return f" ({shown(ours)} against {shown(theirs)})"


@contextmanager
def threads(count: int) -> Iterator[None]:
    copytrail.set_threads(count)
    try:
        yield
    finally:
        copytrail.set_threads(None)
