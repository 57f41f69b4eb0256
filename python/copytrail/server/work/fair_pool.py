"""Threads that collections share, so that one with many slow files holds up no other."""

import threading
from collections import Counter, deque
from collections.abc import Callable
from typing import NoReturn, TypeVar

T = TypeVar("T")
Task = tuple[str, Callable[[], T]]
"""A group, and some work for it."""

_SPARE_THREADS = 2


class FairPool:
    """A group can have `threads` at once. A free thread goes to the group that has the fewest."""

    def __init__(self, threads: int) -> None:
        self._most = threads
        self._queues: dict[str, deque[Callable[[], None]]] = {}
        self._busy = Counter[str]()
        self._changed = threading.Condition()
        for _ in range(threads + _SPARE_THREADS):
            threading.Thread(target=self._keep_working, daemon=True).start()

    def submit(self, group: str, work: Callable[[], None]) -> None:
        """`work` must not raise."""
        with self._changed:
            self._queues.setdefault(group, deque()).append(work)
            self._changed.notify()

    def _keep_working(self) -> NoReturn:
        while True:
            group, work = self._next()
            work()
            with self._changed:
                self._busy -= Counter([group])

    def _next(self) -> Task[None]:
        with self._changed:
            while not (ready := [name for name in self._queues if self._busy[name] < self._most]):
                self._changed.wait()
            group = min(ready, key=self._busy.__getitem__)
            # It goes to the back, so that equals take turns.
            queue = self._queues.pop(group)
            work = queue.popleft()
            if queue:
                self._queues[group] = queue
            self._busy[group] += 1
            return group, work
