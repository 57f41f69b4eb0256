"""The worker's stages by hand, so that changes can come between them."""

import asyncio
import threading
import time

import pytest
from copytrail import Document
from copytrail.server import submissions
from copytrail.server.config import Config
from copytrail.server.tables import Job, Submission
from copytrail.server.web.grouping import GroupWriter
from copytrail.server.work import archiving, checks
from copytrail.server.work.context import JobContext
from copytrail.server.work.dispatcher import Dispatcher
from copytrail.server.work.failures import USUAL_STARTS
from copytrail.server.work.lanes import StagedLane
from copytrail.server.work.texts import Texts
from fastapi import HTTPException
from sqlalchemy import delete, select, update
from texts import prose

from bench.serving import eventually


@pytest.fixture(scope="module")
def stopped(start):
    """The workshop of a server that has checked one text of each of these owners."""
    server, ids = start(), {}
    plugin = server.plugin()
    for owner, topic in {"ana": 1, "ben": 1, "cy": 2, "di": 2, "ed": 3, "flo": 3}.items():
        plugin.upload(own := plugin.create(owner, group=f"{topic}"), prose(80, topic))
        plugin.request_check(own)
        ids[owner] = own
        plugin.finished(own)
    for own in ids.values():
        plugin.finished(own)
    server.kill()
    return JobContext(Config(str(server.data), server.database)), ids


@pytest.fixture
def context(stopped):
    with stopped[0].database.writing() as session:
        session.execute(delete(Job))
    return stopped[0]


@pytest.fixture
def ids(stopped):
    return stopped[1]


def started(context, *subjects, starts=1):
    jobs = [Job(kind="check", subject=subject, starts=starts) for subject in subjects]
    with context.database.writing() as session:
        session.add_all(jobs)
    return jobs


def waiting(context):
    with context.database.reading() as session:
        return set(session.scalars(select(Job.subject)))


def row(context, own):
    with context.database.reading() as session:
        return session.get_one(Submission, own)


def prepared(context, jobs):
    with context.database.reading() as session:
        return [task for _, task in checks.prepare(context, session, jobs)]


def test_a_resubmission_that_comes_during_a_check_is_no_match(context, ids):
    jobs = started(context, ids["ana"])
    [task] = prepared(context, jobs)
    with context.database.writing() as session:
        second = update(Submission).where(Submission.id == ids["ben"])
        session.execute(second.values(owner=row(context, ids["ana"]).owner))
    checks.record(context, [(jobs[0], task())])
    assert row(context, ids["ana"]).check_status == "PROCESSING" and waiting(context) == {
        ids["ana"]
    }
    with context.database.reading() as session:
        jobs = session.scalars(select(Job)).all()
    checks.record(context, [(jobs[0], prepared(context, jobs)[0]())])
    assert (row(context, ids["ana"]).check_status, row(context, ids["ana"]).similarity) == (
        "COMPLETE",
        0,
    )


def test_what_is_deleted_during_a_check_leaves_no_words_behind(context, ids):
    jobs = started(context, ids["cy"], ids["di"])
    outcomes = [task() for task in prepared(context, jobs)]
    with context.database.writing() as session:
        submissions.remove(session, session.get_one(Submission, ids["di"]))
    context.files.erase(ids["di"])
    checks.record(context, list(zip(jobs, outcomes, strict=True)))
    assert not context.files.path(ids["di"], "report").exists()
    assert [s.id for s in context.files.report(ids["cy"]).sources] == ["A deleted submission (1)"]


def test_an_erased_text_is_gone_from_memory_too(context, ids):
    context.texts.save({ids["di"]: Document("Some words of hers.", ids["di"])})
    archiving.erase(context, started(context, ids["di"]))
    with pytest.raises(FileNotFoundError):
        context.texts.load(ids["di"])


def test_only_the_newest_texts_stay_in_memory(context):
    texts = Texts(context.files, most_characters=25)
    documents = {name: Document(name * 5, name) for name in ("aa", "bb", "cc")}
    for name in ("aa", "bb", "bb", "cc"):
        texts.save({name: documents[name]})
    assert {name: texts.load(name) for name in documents} == documents
    assert [name for name, own in documents.items() if texts.load(name) is own] == ["bb", "cc"]


@pytest.mark.parametrize(
    ("reads", "waited", "ready"),
    [(19, 0, {"index", "check"}), (20, 0, set()), (20, 3, {"index"}), (20, 11, {"index", "check"})],
)
def test_in_a_burst_the_later_steps_wait_but_not_for_ever(
    context, monkeypatch, reads, waited, ready
):
    with context.database.writing() as session:
        for kind in ["read"] * reads + ["erase", "index", "check"]:
            session.add(Job(kind=kind, subject="any", not_before=100))
    monkeypatch.setattr(time, "time", lambda: 100 + waited)
    assert Dispatcher(context)._ready_kinds() == {"read", "erase", *ready}


def lane_of(context, work, record=lambda subject: None):
    def record_all(context, done):
        with context.finishing([job for job, _ in done]):
            for job, _ in done:
                record(job.subject)

    def prepare(context, session, jobs):
        return [(job.subject.partition("/")[0], lambda job=job: work(job.subject)) for job in jobs]

    return StagedLane(context, "check", prepare, record_all, threads=2)


def test_a_slow_job_holds_up_none_of_its_batch(context):
    may_end = threading.Event()
    lane = lane_of(context, lambda subject: subject != "slow" or may_end.wait(60))
    lane.start(started(context, "slow", *map(str, range(20))))
    eventually(lambda: waiting(context) == {"slow"})
    may_end.set()
    eventually(lambda: not waiting(context) and not lane.running)


def test_a_collection_of_slow_files_holds_up_no_other(context):
    may_end, slow = threading.Event(), [f"scans/{n}" for n in range(20)]
    lane = lane_of(context, lambda subject: subject not in slow or may_end.wait(60))
    lane.start(started(context, *slow, "essays/1", "essays/2"))
    eventually(lambda: waiting(context) == set(slow), 30)
    may_end.set()
    eventually(lambda: not waiting(context))


def test_collections_take_turns_in_a_backlog(context, ids):
    started(context, *(ids[name] for name in ("ana", "ben", "ed")), starts=0)
    jobs = Dispatcher(context)._waiting(lane_of(context, lambda _: None))
    assert jobs[-1].subject == ids["ben"]


def test_a_job_that_restarts_have_cut_short_does_not_wait_in_the_queue(context):
    may_end = threading.Event()
    lane = lane_of(context, lambda subject: subject == "cut short" or may_end.wait(60))
    lane.start(started(context, *"abcde"))
    lane.start(started(context, "cut short", starts=USUAL_STARTS + 1))
    eventually(lambda: waiting(context) == set("abcde"), 30)
    may_end.set()
    eventually(lambda: not waiting(context))


def test_a_backlog_that_restarts_have_cut_short_keeps_no_new_job_waiting(context):
    started(context, *map(str, range(500)), starts=USUAL_STARTS)
    started(context, "new", starts=0)
    lane = lane_of(context, lambda _: None)
    assert [job.starts for job in Dispatcher(context)._waiting(lane)] == [USUAL_STARTS, 0]


def test_a_job_that_cannot_be_recorded_is_given_up_alone(context, ids):
    def record(subject):
        if subject == ids["ed"]:
            raise OSError

    lane = lane_of(context, lambda _: None, record)
    lane.start(started(context, ids["ed"], ids["flo"], starts=10))
    eventually(lambda: not waiting(context))
    assert [row(context, ids[name]).check_status for name in ("ed", "flo")] == ["ERROR", "COMPLETE"]


def test_a_request_that_fails_takes_none_of_its_group_with_it(context):
    def change(name):
        def make(session):
            if name == "refused":
                raise HTTPException(409)
            session.add(Job(kind="check", subject=None if name == "broken" else name))
            return name

        return make

    async def together(*names):
        writer = GroupWriter(context.database)
        calls = (writer.write(change(name)) for name in names)
        return await asyncio.gather(*calls, return_exceptions=True)

    answers = []
    # Playwright may have a loop running on this thread.
    group = together("first", "refused", "broken", "last")
    thread = threading.Thread(target=lambda: answers.extend(asyncio.run(group)))
    thread.start()
    thread.join()
    assert answers[::3] == ["first", "last"] and answers[1].status_code == 409
    assert "null" in str(answers[2]).lower() and waiting(context) == {"first", "last"}
