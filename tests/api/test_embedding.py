import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import copytrail
import pytest
from copytrail import Archive, Document, InputError, InternalError, ReadError, _native
from samples import pdf, pdf_page
from texts import P, Q, around


@pytest.fixture
def filled(archive, filler):
    archive.add([*filler, Document(around(P, "source"), "source")])
    return archive


QUERIES = [Document(around(P, n)) for n in range(12)]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_give_the_same_results(filled, method):
    expected = list(map(filled.check, QUERIES))
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(filled.check, QUERIES).get(120) == expected
        pool.map_async(filled.add, QUERIES[:4]).get(120)
    assert len(filled) == 305


def test_a_forked_child_can_use_the_parents_open_archive(filled):
    expected = filled.check(QUERIES[0])
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(expected not in list(filled.check_many(QUERIES)))
    )
    child.start()
    child.join(120)
    assert child.exitcode == 0


def test_threads_share_one_archive(filled):
    def work(number):
        if number % 4 == 0:
            filled.add(Document(around(Q, -1 - number), f"new {number}"))
        return [source.id for source in filled.check(QUERIES[number % 12]).sources]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(64))) == [["source"]] * 64
    assert len(filled) == 317


def test_an_archive_pickles_as_its_location(filled):
    assert len(pickle.dumps(filled)) < 400
    with pytest.raises(InputError, match="in memory"):
        pickle.dumps(Archive.in_memory())
    assert str(pickle.loads(pickle.dumps(ReadError("a.txt", "is empty")))) == "a.txt: is empty"


@pytest.mark.parametrize(
    "call",
    ["measures.lcs(text * 40, text * 40)", "measures.matrix([text] * 300, [text] * 300, 'lcs')"],
)
def test_ctrl_c_stops_a_long_native_call(call):
    """Left alone, either call would run for many minutes."""
    script = f"""
        import random, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        from copytrail import measures
        text = " ".join(random.choices("abcdefgh", k=200_000))
        threading.Timer(1, print, ["working"], {{"flush": True}}).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(measures.matrix(["a b"], ["a c"], "lcs")[0, 0])
    """
    with subprocess.Popen(
        [sys.executable, "-c", textwrap.dedent(script)], stdout=subprocess.PIPE
    ) as run:
        try:
            run.stdout.readline()
            run.send_signal(signal.SIGINT)
            assert run.communicate(timeout=30)[0] == b"0.5\n"
        finally:
            run.kill()


def test_a_panic_is_an_ordinary_error():
    with pytest.raises(InternalError, match="please report"):
        _native.Suspect(P).spans_of([(500, 501)])


@pytest.mark.parametrize(
    "odd",
    [
        "\ud800\udc00\udfff",
        "\0\0",
        "x" * 10_000_000,
        "é" * 300_000,
        "春" * 100_000,
        "a" + "\u0301" * 50_000,
    ],
    ids=["surrogates", "NULs", "a huge word", "a huge accented word", "unbroken Han", "marks"],
)
def test_odd_text_keeps_offsets_right(filled, odd):
    text = f"{odd} {Q} {odd}"
    filled.add(Document(text, "odd\ud800\0"))
    [source] = filled.check(Document(f"{odd[:5]}z. {Q}")).sources
    passage = source.passages[-1]
    assert (source.id, text[passage.source_start : passage.source_end]) == ("odd\ud800\0", Q)


def test_text_past_the_limit_is_refused():
    with pytest.raises(ReadError, match="over 250 MB"):
        Document("a" * 250_000_001)


def test_nothing_opens_a_socket(write, tmp_path):
    write("in/a.pdf", pdf(pdf_page([P[:90], P[90:]])))
    write("in/b.html", f"<img src='http://example.org/x.png'><p>{P}")
    hook = "import os, sys\nsys.addaudithook(lambda e, _: e == 'socket.__new__' and os._exit(9))"
    write("hook/sitecustomize.py", hook)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "hook")}
    for arguments in (
        "index in --archive ar",
        "check in --against ar --sentences",
        "scan in --html p.html",
    ):
        command = [sys.executable, "-m", "copytrail", *arguments.split()]
        assert (
            subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True).returncode
            == 0
        )
    probe = [sys.executable, "-c", "import socket; socket.socket()"]
    assert subprocess.run(probe, env=environment).returncode == 9
    assert copytrail.read(tmp_path / "in/b.html").text.strip() == P
