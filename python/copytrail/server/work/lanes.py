"""The threads that do one sort of job."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from sqlalchemy.orm import Session

from copytrail.server.tables import Job, JobKind
from copytrail.server.work.context import JobContext
from copytrail.server.work.failures import (
    USUAL_STARTS,
    after_failure,
    give_up,
    is_hopeless,
    may_have_crashed,
)
from copytrail.server.work.fair_pool import FairPool, Task

_log = logging.getLogger("copytrail.server")

Outcome = TypeVar("Outcome")
T = TypeVar("T")

GATHER_SECONDS = 0.25
"""In a burst, jobs are started and recorded this often. A transaction costs as much as a check."""
_BATCH = 400


class Lane:
    """Each job by itself."""

    def __init__(
        self,
        context: JobContext,
        jobs: Mapping[JobKind, Callable[[JobContext, Any], None]],
        threads: int,
    ) -> None:
        self.kinds = tuple(jobs)
        self.running: dict[tuple[JobKind, str], Job] = {}
        self._context, self._jobs, self._threads = context, jobs, threads
        self._pool = ThreadPoolExecutor(threads)

    @property
    def room(self) -> int:
        return self._threads - len(self.running)

    @property
    def room_for_risky(self) -> int:
        """Few run at a time, so that a crash counts against few."""
        return max(1, self._threads - 1) - sum(map(may_have_crashed, self.running.copy().values()))

    def chosen(self, free: list[Job]) -> list[Job]:
        """Of the jobs that it has room for, with the risky ones first, those that may start now."""
        return free

    def start(self, jobs: Sequence[Job]) -> None:
        self.running.update(((job.kind, job.subject), job) for job in jobs)
        for job in filter(is_hopeless, jobs):
            cause = "the server stopped each time that it worked on it"
            self._pool.submit(self._end_with, partial(give_up, self._context, job, cause), [job])
        for group in _risky_apart([job for job in jobs if not is_hopeless(job)], lambda job: job):
            self._submit(group)

    def _submit(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            self._pool.submit(
                self._end_with, partial(self._jobs[job.kind], self._context, job), [job]
            )

    def _end_with(self, work: Callable[[], None], jobs: Sequence[Job]) -> None:
        with self._ending_if_failed(jobs):
            work()
            self._release(jobs)

    @contextmanager
    def _ending_if_failed(self, jobs: Sequence[Job]) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            _log.exception("the job %s of %s failed", jobs[0].kind, jobs[0].subject)
            try:
                after_failure(self._context, jobs, error)
            except Exception:  # they are still in the table, and start again
                _log.exception("its failure could not be recorded")
            self._release(jobs)

    def _release(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            self.running.pop((job.kind, job.subject), None)
        self._context.has_room.set()


class BatchLane(Lane):
    """One batch of one kind at a time."""

    @property
    def room(self) -> int:
        return 0 if self.running else _BATCH

    def chosen(self, free: list[Job]) -> list[Job]:
        if free[0].starts >= USUAL_STARTS:
            return free[:1]
        return [job for job in free if job.kind == free[0].kind]

    def _submit(self, jobs: Sequence[Job]) -> None:
        self._pool.submit(
            self._end_with, partial(self._jobs[jobs[0].kind], self._context, jobs), jobs
        )


class StagedLane(Lane, Generic[Outcome]):
    """Many jobs are prepared in one transaction, and recorded in another. Between the two each
    has a thread, so a slow one holds up no other."""

    def __init__(
        self,
        context: JobContext,
        kind: JobKind,
        prepare: Callable[[JobContext, Session, Sequence[Job]], Sequence[Task[Outcome]]],
        record: Callable[[JobContext, Sequence[tuple[Job, Outcome]]], None],
        threads: int,
    ) -> None:
        super().__init__(context, {kind: record}, threads)
        self._prepare, self._record = prepare, partial(record, context)
        self._queue = FairPool(threads)
        self._done: SimpleQueue[tuple[Job, Outcome]] = SimpleQueue()
        threading.Thread(target=self._keep_recording, daemon=True).start()

    @property
    def room(self) -> int:
        return _BATCH - len(self.running)

    def _submit(self, jobs: Sequence[Job]) -> None:
        with self._ending_if_failed(jobs):
            with self._context.database.reading() as session:
                tasks = self._prepare(self._context, session, jobs)
            for job, (collection_id, task) in zip(jobs, tasks, strict=True):
                # A risky job must not wait in the queue, where any restart would count against it.
                if may_have_crashed(job):
                    self._pool.submit(self._work, job, task)
                else:
                    self._queue.submit(collection_id, partial(self._work, job, task))

    def _work(self, job: Job, task: Callable[[], Outcome]) -> None:
        with self._ending_if_failed([job]):
            self._done.put((job, task()))

    def _keep_recording(self) -> None:
        while True:
            for group in _risky_apart(self._gathered(), lambda pair: pair[0]):
                self._end_with(partial(self._record, group), [job for job, _ in group])

    def _gathered(self) -> list[tuple[Job, Outcome]]:
        done = [self._done.get()]
        deadline = time.monotonic() + GATHER_SECONDS
        while self._done.qsize() + 1 < len(self.running) and time.monotonic() < deadline:
            time.sleep(GATHER_SECONDS / 10)
        return done + [self._done.get() for _ in range(self._done.qsize())]


def _risky_apart(items: Sequence[T], job_of: Callable[[T], Job]) -> Iterator[list[T]]:
    """Each risky job alone, so that it takes no other with it, and then the rest as a group."""
    yield from ([item] for item in items if may_have_crashed(job_of(item)))
    if usual := [item for item in items if not may_have_crashed(job_of(item))]:
        yield usual
