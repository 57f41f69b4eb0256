"""Hands the jobs to threads. Each kind has its own, so a slow one holds up no other."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NoReturn

from sqlalchemy import bindparam, select, update

from copytrail.server import submissions
from copytrail.server.tables import Job, JobKind, Submission
from copytrail.server.work import archiving, checks, intake, webhooks
from copytrail.server.work.clock import keep_time
from copytrail.server.work.workshop import Workshop
from copytrail.system.threads import threads_in_use

_log = logging.getLogger("copytrail.server")

_POLL_SECONDS, _CLOCK_SECONDS = 0.05, 5
# A round costs as much as a small job, so each should start several.
_GATHER_SECONDS = 0.03
# A submission whose job has failed or been cut short this often is given up.
_MOST_STARTS = 8
_LONGEST_PAUSE = 600
_MAY_FAIL = ("unpack", "read", "index", "check")
_BATCH = 200
_DUE_KINDS = select(Job.kind).where(Job.not_before <= bindparam("now")).distinct()
_ALONE: dict[JobKind, Callable[[Workshop, Job], None]] = {
    "unpack": intake.unpack,
    "read": intake.read,
    "check": checks.check,
    "prompt": checks.find_prompt,
    "deliver": webhooks.deliver,
}
_TOGETHER: dict[JobKind, Callable[[Workshop, Sequence[Job]], None]] = {
    "index": archiving.index,
    "erase": archiving.erase,
}


@dataclass
class _Lane:
    kinds: tuple[JobKind, ...]
    threads: int
    running: set[tuple[JobKind, str]] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.pool = ThreadPoolExecutor(self.threads)

    @property
    def room(self) -> int:
        if self.kinds[0] in _TOGETHER:
            return 0 if self.running else _BATCH
        return self.threads - len(self.running)


class Dispatcher:
    """A folder has one worker, so a job that it is not running is waiting, and needs no lease."""

    def __init__(self, shop: Workshop) -> None:
        self._shop = shop
        self._has_room = threading.Event()
        threads = threads_in_use() + 4
        self._lanes = [
            _Lane(("unpack",), 2),
            _Lane(("read",), threads),
            _Lane(tuple(_TOGETHER), 1),
            _Lane(("prompt", "check"), threads),
            _Lane(("deliver",), 16),
        ]

    def run(self) -> NoReturn:
        next_tick = 0.0
        while True:
            self._has_room.clear()
            try:
                if time.monotonic() > next_tick:
                    next_tick = time.monotonic() + _CLOCK_SECONDS
                    keep_time(self._shop)
                self._start()
            except Exception:  # such as a database that is restarting
                _log.exception("the jobs could not be fetched")
                time.sleep(_CLOCK_SECONDS)
            time.sleep(_GATHER_SECONDS)
            self._has_room.wait(_POLL_SECONDS)

    def _start(self) -> None:
        with self._shop.database.reading() as session:
            due = set(session.scalars(_DUE_KINDS, {"now": time.time()}))
        lanes = (lane for lane in self._lanes if due.intersection(lane.kinds))
        chosen = [(lane, jobs) for lane in lanes if (jobs := self._waiting(lane))]
        if not chosen:
            return
        with self._shop.database.writing() as session:
            ids = [job.id for _, jobs in chosen for job in jobs]
            session.execute(update(Job).where(Job.id.in_(ids)).values(starts=Job.starts + 1))
        for lane, jobs in chosen:
            for job in jobs:
                job.starts += 1
                lane.running.add((job.kind, job.subject))
            for batch in [jobs] if jobs[0].kind in _TOGETHER else ([job] for job in jobs):
                lane.pool.submit(self._do, lane, batch)

    def _waiting(self, lane: _Lane) -> list[Job]:
        # Taken first: a job that ends after this is then not started again.
        running, room = lane.running.copy(), lane.room
        if room <= 0:
            return []
        due = select(Job).where(Job.kind.in_(lane.kinds), Job.not_before <= time.time())
        with self._shop.database.reading() as session:
            found = session.scalars(
                due.order_by(Job.not_before).limit(room + 2 * len(running))
            ).all()
        free = {(job.kind, job.subject): job for job in reversed(found)}
        jobs = [job for key, job in reversed(free.items()) if key not in running][:room]
        if jobs and jobs[0].kind in _TOGETHER:
            # After a failure each goes by itself, so that one can't take the others with it.
            alike = [job for job in jobs if job.kind == jobs[0].kind and job.starts < 2]
            return alike if jobs[0] in alike else jobs[:1]
        return jobs

    def _do(self, lane: _Lane, jobs: list[Job]) -> None:
        first = jobs[0]
        try:
            if first.starts > _MOST_STARTS and first.kind in _MAY_FAIL:
                self._give_up(first, "the server stopped each time that it worked on it")
            elif first.kind in _TOGETHER:
                _TOGETHER[first.kind](self._shop, jobs)
            else:
                _ALONE[first.kind](self._shop, first)
        except Exception as error:
            _log.exception("the job %s of %s failed", first.kind, first.subject)
            self._after_failure(jobs, error)
        finally:
            lane.running -= {(job.kind, job.subject) for job in jobs}
            self._has_room.set()

    def _after_failure(self, jobs: list[Job], error: Exception) -> None:
        first = jobs[0]
        if first.starts >= _MOST_STARTS and first.kind in _MAY_FAIL:
            self._give_up(
                first, f"the server could not process it ({type(error).__name__}); see its log"
            )
            return
        later = time.time() + min(_LONGEST_PAUSE, 2 ** min(first.starts - 1, 20))
        with self._shop.database.writing() as session:
            session.execute(
                update(Job).where(Job.id.in_([j.id for j in jobs])).values(not_before=later)
            )

    def _give_up(self, job: Job, cause: str) -> None:
        if job.kind == "unpack":
            intake.give_up_unpacking(self._shop, job, cause)
            return
        with self._shop.finishing([job]) as session:
            if (submission := session.get_one(Submission, job.subject)).status != "DELETED":
                submissions.fail(session, submission, "PROCESSING_ERROR", cause)
