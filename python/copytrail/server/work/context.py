"""What the jobs share."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import delete
from sqlalchemy.orm import Session

from copytrail import Archive
from copytrail.server.config import Config
from copytrail.server.site import Site
from copytrail.server.tables import Job
from copytrail.server.work.texts import Texts


class JobContext(Site):
    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.archive = Archive.open(self.files.archive)
        self.references = list(map(Archive.open, config.against))
        self.texts = Texts(self.files)
        self.saving = threading.Lock()
        """Held by erasure, and from seeing that a submission exists until its words are saved."""
        self.has_room = threading.Event()
        """Set when a job ends."""

    @contextmanager
    def finishing(self, jobs: Sequence[Job]) -> Iterator[Session]:
        with self.database.writing() as session:
            yield session
            session.execute(delete(Job).where(Job.id.in_([job.id for job in jobs])))

    def drop(self, job: Job) -> None:
        with self.finishing([job]):
            pass
