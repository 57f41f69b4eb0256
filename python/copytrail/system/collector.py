"""Python's garbage collector, during work that makes millions of objects and keeps them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_SELDOM = 200_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """At its usual pace it would search them all again and again, and find nothing."""
    usual = gc.get_threshold()
    # It may be turned off, or another thread may be in here.
    if not 0 < usual[0] < _SELDOM:
        yield
        return
    gc.set_threshold(_SELDOM, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
