"""Requests that arrive together share one transaction, and one wait for the disk."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from fastapi import HTTPException
from fastapi.concurrency import run_in_threadpool
from sqlalchemy.orm import Session

from copytrail.server.access import submissions_among
from copytrail.server.database import Database

T = TypeVar("T")


class _Change(NamedTuple):
    make: Callable[[Session], Any]
    submission_id: str
    answer: asyncio.Future[Any]


class GroupWriter:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Change] = []
        self._task: asyncio.Task[None] | None = None

    async def write(self, make: Callable[[Session], T], submission_id: str = "") -> T:
        """Returns when the change is committed. The submission is loaded before it.

        `make` may refuse with an `HTTPException` only before it has changed anything. It is called
        again if another of its group fails.
        """
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Change(make, submission_id, answer))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._write_all())
        return await answer

    async def _write_all(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting, []
            outcomes = await run_in_threadpool(self._outcomes, group)
            for (*_, answer), outcome in zip(group, outcomes, strict=True):
                if not answer.cancelled():
                    is_error = isinstance(outcome, Exception)
                    (answer.set_exception if is_error else answer.set_result)(outcome)

    def _outcomes(self, group: Sequence[_Change]) -> list[Any]:
        loaded = None  # a session holds its rows only as long as something else does
        try:
            with self._database.writing() as session:
                loaded = submissions_among(session, (change.submission_id for change in group))
                return [_unless_refused(change, session) for change in group]
        except Exception as error:
            if loaded is None or len(group) == 1:  # without the database, none would fare better
                return [error] * len(group)
            return [self._outcomes([change])[0] for change in group]


def _unless_refused(change: _Change, session: Session) -> Any:
    try:
        return change.make(session)
    except HTTPException as refusal:
        return refusal
