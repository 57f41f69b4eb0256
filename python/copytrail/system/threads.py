"""How many cores copytrail uses, and ordered work on them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import copy_context
from itertools import chain, islice
from typing import TypeVar

from copytrail import _native
from copytrail.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 1024
_AHEAD_PER_THREAD = 4


def set_threads(count: int | None) -> None:
    """Use `count` threads from now on, or all cores for `None`. Results don't depend on it."""
    if count is not None and not 1 <= count <= MOST_THREADS:
        raise InputError(f"the number of threads must be from 1 to {MOST_THREADS}, not {count}")
    _native.set_threads(count or 0)


def threads_in_use() -> int:
    return _native.threads()


def ordered_map(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    is_quick: Callable[[Item], bool] = lambda _: False,
) -> Iterator[Result]:
    """`map` on threads, reading only a few items ahead. It pays when `work` releases the GIL.

    Quick items, and a lone one, are done on the calling thread.
    """
    rest = iter(items)
    first = list(islice(rest, 2))
    threads = threads_in_use()
    if len(first) < 2 or threads == 1:
        yield from map(work, chain(first, rest))
        return

    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads + 1, thread_name_prefix="copytrail")
    pending: deque[Future[Result]] = deque()
    try:
        for item in chain(first, rest):
            if not pending and is_quick(item):
                yield work(item)
                continue
            pending.append(pool.submit(copy_context().run, work, item))
            while pending and (pending[0].done() or len(pending) > threads * _AHEAD_PER_THREAD):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
