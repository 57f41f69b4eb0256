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
from copytrail.server.work.dispatcher import Dispatcher
from copytrail.server.work.failures import USUAL_STARTS
from copytrail.server.work.lanes import StagedLane
from copytrail.server.work.texts import Texts
from copytrail.server.work.workshop import Workshop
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
    return Workshop(Config(str(server.data), server.database)), ids


@pytest.fixture
def shop(stopped):
    with stopped[0].database.writing() as session:
        session.execute(delete(Job))
    return stopped[0]


@pytest.fixture
def ids(stopped):
    return stopped[1]


def started(shop, *subjects, starts=1):
    jobs = [Job(kind="check", subject=subject, starts=starts) for subject in subjects]
    with shop.database.writing() as session:
        session.add_all(jobs)
    return jobs


def waiting(shop):
    with shop.database.reading() as session:
        return set(session.scalars(select(Job.subject)))


def row(shop, own):
    with shop.database.reading() as session:
        return session.get_one(Submission, own)


def prepared(shop, jobs):
    with shop.database.reading() as session:
        return [task for _, task in checks.prepare(shop, session, jobs)]


def test_a_resubmission_that_comes_during_a_check_is_no_match(shop, ids):
    jobs = started(shop, ids["ana"])
    [task] = prepared(shop, jobs)
    with shop.database.writing() as session:
        second = update(Submission).where(Submission.id == ids["ben"])
        session.execute(second.values(owner=row(shop, ids["ana"]).owner))
    checks.record(shop, [(jobs[0], task())])
    assert row(shop, ids["ana"]).check_status == "PROCESSING" and waiting(shop) == {ids["ana"]}
    with shop.database.reading() as session:
        jobs = session.scalars(select(Job)).all()
    checks.record(shop, [(jobs[0], prepared(shop, jobs)[0]())])
    assert (row(shop, ids["ana"]).check_status, row(shop, ids["ana"]).similarity) == ("COMPLETE", 0)


def test_what_is_deleted_during_a_check_leaves_no_words_behind(shop, ids):
    jobs = started(shop, ids["cy"], ids["di"])
    outcomes = [task() for task in prepared(shop, jobs)]
    with shop.database.writing() as session:
        submissions.remove(session, session.get_one(Submission, ids["di"]))
    shop.files.erase(ids["di"])
    checks.record(shop, list(zip(jobs, outcomes, strict=True)))
    assert not shop.files.path(ids["di"], "report").exists()
    assert [s.id for s in shop.files.report(ids["cy"]).sources] == ["A deleted submission (1)"]


def test_an_erased_text_is_gone_from_memory_too(shop, ids):
    shop.texts.save({ids["di"]: Document("Some words of hers.", ids["di"])})
    archiving.erase(shop, started(shop, ids["di"]))
    with pytest.raises(FileNotFoundError):
        shop.texts.load(ids["di"])


def test_only_the_newest_texts_stay_in_memory(shop):
    texts = Texts(shop.files, most_characters=25)
    documents = {name: Document(name * 5, name) for name in ("aa", "bb", "cc")}
    for name in ("aa", "bb", "bb", "cc"):
        texts.save({name: documents[name]})
    assert {name: texts.load(name) for name in documents} == documents
    assert [name for name, own in documents.items() if texts.load(name) is own] == ["bb", "cc"]


@pytest.mark.parametrize(
    ("reads", "waited", "ready"),
    [(19, 0, {"index", "check"}), (20, 0, set()), (20, 3, {"index"}), (20, 11, {"index", "check"})],
)
def test_in_a_burst_the_later_steps_wait_but_not_for_ever(shop, monkeypatch, reads, waited, ready):
    with shop.database.writing() as session:
        for kind in ["read"] * reads + ["erase", "index", "check"]:
            session.add(Job(kind=kind, subject="any", not_before=100))
    monkeypatch.setattr(time, "time", lambda: 100 + waited)
    assert Dispatcher(shop)._ready_kinds() == {"read", "erase", *ready}


def lane_of(shop, work, record=lambda subject: None):
    def record_all(shop, done):
        with shop.finishing([job for job, _ in done]):
            for job, _ in done:
                record(job.subject)

    def prepare(shop, session, jobs):
        return [(job.subject.partition("/")[0], lambda job=job: work(job.subject)) for job in jobs]

    return StagedLane(shop, "check", prepare, record_all, threads=2)


def test_a_slow_job_holds_up_none_of_its_batch(shop):
    may_end = threading.Event()
    lane = lane_of(shop, lambda subject: subject != "slow" or may_end.wait(60))
    lane.start(started(shop, "slow", *map(str, range(20))))
    eventually(lambda: waiting(shop) == {"slow"})
    may_end.set()
    eventually(lambda: not waiting(shop) and not lane.running)


def test_a_collection_of_slow_files_holds_up_no_other(shop):
    may_end, slow = threading.Event(), [f"scans/{n}" for n in range(20)]
    lane = lane_of(shop, lambda subject: subject not in slow or may_end.wait(60))
    lane.start(started(shop, *slow, "essays/1", "essays/2"))
    eventually(lambda: waiting(shop) == set(slow), 30)
    may_end.set()
    eventually(lambda: not waiting(shop))


def test_collections_take_turns_in_a_backlog(shop, ids):
    started(shop, *(ids[name] for name in ("ana", "ben", "ed")), starts=0)
    jobs = Dispatcher(shop)._waiting(lane_of(shop, lambda _: None))
    assert jobs[-1].subject == ids["ben"]


def test_a_job_that_restarts_have_cut_short_does_not_wait_in_the_queue(shop):
    may_end = threading.Event()
    lane = lane_of(shop, lambda subject: subject == "cut short" or may_end.wait(60))
    lane.start(started(shop, *"abcde"))
    lane.start(started(shop, "cut short", starts=USUAL_STARTS + 1))
    eventually(lambda: waiting(shop) == set("abcde"), 30)
    may_end.set()
    eventually(lambda: not waiting(shop))


def test_a_backlog_that_restarts_have_cut_short_keeps_no_new_job_waiting(shop):
    started(shop, *map(str, range(500)), starts=USUAL_STARTS)
    started(shop, "new", starts=0)
    lane = lane_of(shop, lambda _: None)
    assert [job.starts for job in Dispatcher(shop)._waiting(lane)] == [USUAL_STARTS, 0]


def test_a_job_that_cannot_be_recorded_is_given_up_alone(shop, ids):
    def record(subject):
        if subject == ids["ed"]:
            raise OSError

    lane = lane_of(shop, lambda _: None, record)
    lane.start(started(shop, ids["ed"], ids["flo"], starts=10))
    eventually(lambda: not waiting(shop))
    assert [row(shop, ids[name]).check_status for name in ("ed", "flo")] == ["ERROR", "COMPLETE"]


def test_a_request_that_fails_takes_none_of_its_group_with_it(shop):
    def change(name):
        def make(session):
            if name == "refused":
                raise HTTPException(409)
            session.add(Job(kind="check", subject=None if name == "broken" else name))
            return name

        return make

    async def together(*names):
        writer = GroupWriter(shop.database)
        calls = (writer.write(change(name)) for name in names)
        return await asyncio.gather(*calls, return_exceptions=True)

    answers = []
    # Playwright may have a loop running on this thread.
    group = together("first", "refused", "broken", "last")
    thread = threading.Thread(target=lambda: answers.extend(asyncio.run(group)))
    thread.start()
    thread.join()
    assert answers[::3] == ["first", "last"] and answers[1].status_code == 409
    assert "null" in str(answers[2]).lower() and waiting(shop) == {"first", "last"}
