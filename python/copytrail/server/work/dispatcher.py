"""Hands the jobs to lanes. Each kind has its own, so a slow one holds up no other."""

import logging
import time
from typing import NoReturn

from sqlalchemy import ColumnElement, Select, bindparam, func, select, update
from sqlalchemy.orm import aliased

from copytrail.server.tables import Job, JobKind, Submission
from copytrail.server.work import archiving, checks, classes, intake, unpacking, webhooks
from copytrail.server.work.clock import keep_time
from copytrail.server.work.context import JobContext
from copytrail.server.work.failures import USUAL_STARTS
from copytrail.server.work.lanes import GATHER_SECONDS, BatchLane, Lane, StagedLane
from copytrail.system.threads import threads_in_use

_log = logging.getLogger("copytrail.server")

_POLL_SECONDS, _CLOCK_SECONDS = 0.05, 5
# While this many files are being read, the later steps wait up to so many seconds. The archive then
# gets few segments, and a check meets its classmates there and need not be repeated for them.
_BURST = 20
_BURST_SECONDS = {"index": 2, "check": 10}
_DUE = (
    select(Job.kind, func.count(), func.min(Job.not_before))
    .where(Job.not_before <= bindparam("now"))
    .group_by(Job.kind)
)


class Dispatcher:
    """A folder has one worker, so a job that it is not running is waiting, and needs no lease."""

    def __init__(self, context: JobContext) -> None:
        self._context = context
        threads = threads_in_use() + 2
        self._lanes = [
            Lane(context, {"unpack": unpacking.unpack}, 2),
            StagedLane(context, "read", intake.prepare, intake.record, threads),
            BatchLane(context, {"index": archiving.index, "erase": archiving.erase}, 1),
            Lane(context, {"prompt": classes.find_prompt}, 2),
            StagedLane(context, "check", checks.prepare, checks.record, threads),
            Lane(context, {"deliver": webhooks.deliver}, 16),
        ]

    def run(self) -> NoReturn:
        next_tick = 0.0
        while True:
            self._context.has_room.clear()
            try:
                if time.monotonic() > next_tick:
                    next_tick = time.monotonic() + _CLOCK_SECONDS
                    keep_time(self._context)
                if self._start() > 1:
                    time.sleep(GATHER_SECONDS)
            except Exception:  # such as a database that is restarting
                _log.exception("the jobs could not be fetched")
                time.sleep(_CLOCK_SECONDS)
            self._context.has_room.wait(_POLL_SECONDS)

    def _start(self) -> int:
        ready = self._ready_kinds()
        lanes = (lane for lane in self._lanes if ready.intersection(lane.kinds))
        chosen = [(lane, jobs) for lane in lanes if (jobs := self._waiting(lane))]
        if not (ids := [job.id for _, jobs in chosen for job in jobs]):
            return 0
        with self._context.database.writing() as session:
            session.execute(update(Job).where(Job.id.in_(ids)).values(starts=Job.starts + 1))
        for lane, jobs in chosen:
            for job in jobs:
                job.starts += 1
            lane.start(jobs)
        return len(ids)

    def _ready_kinds(self) -> set[JobKind]:
        with self._context.database.reading() as session:
            due = session.execute(_DUE, {"now": (now := time.time())}).all()
        is_burst = any(kind == "read" and count >= _BURST for kind, count, _ in due)
        waits = _BURST_SECONDS if is_burst else {}
        return {kind for kind, _, since in due if now - since >= waits.get(kind, 0)}

    def _waiting(self, lane: Lane) -> list[Job]:
        # Taken first: a job that ends after this is then not started again.
        running, room = lane.running.copy(), lane.room
        if room <= 0:
            return []
        is_due = Job.kind.in_(lane.kinds) & (Job.not_before <= time.time())
        taken = [subject for _, subject in running]
        risky = _oldest_first(is_due & (Job.starts >= USUAL_STARTS), taken)
        in_order = _in_turns if isinstance(lane, StagedLane) else _oldest_first
        usual = in_order(is_due & (Job.starts < USUAL_STARTS), taken)
        with self._context.database.reading() as session:
            found = [*session.scalars(risky.limit(max(0, lane.room_for_risky)))]
            found += session.scalars(usual.limit(room))
        free: dict[tuple[str, str], Job] = {}
        for job in found[:room]:
            free.setdefault((job.kind, job.subject), job)
        return lane.chosen(list(free.values())) if free else []


def _oldest_first(which: ColumnElement[bool], taken: list[str]) -> Select[Job]:
    return select(Job).where(which, Job.subject.not_in(taken)).order_by(Job.not_before)


def _in_turns(which: ColumnElement[bool], taken: list[str]) -> Select[Job]:
    """The first job of each collection, then the second of each. Those that are taken count."""
    turn = func.row_number().over(partition_by=Submission.collection_id, order_by=Job.not_before)
    every = select(Job, turn.label("turn")).outerjoin(Submission, Submission.id == Job.subject)
    job = aliased(Job, turns := every.where(which).subquery())
    return select(job).where(job.subject.not_in(taken)).order_by(turns.c.turn, job.not_before)
