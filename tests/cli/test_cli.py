import csv
import io
import os
import pty
import subprocess
import sys

import pytest
from copytrail.engine.options import declared
from texts import P, Q, around


@pytest.fixture(autouse=True)
def files(write):
    write("papers/a.txt", around(P, 1))
    write("papers/b.txt", around(Q, 2))
    write("essay.txt", around(P, 3))


def test_index_then_check(cli):
    assert cli("index", "papers", "--archive", "ar").stdout == "2 added. ar holds 2 documents.\n"
    assert cli("index", "papers", "--archive", "ar").stdout.startswith("2 unchanged.")
    assert cli("list", "--archive", "ar").stdout == "papers/a.txt\npapers/b.txt\n"
    assert cli("info", "--archive", "ar", "--format", "json").lines[0]["documents"] == 2
    done = cli("check", "essay.txt", "--against", "ar")
    assert done.stdout.startswith("essay.txt: 15% similar (141 words, 1 source)")
    assert done.stdout.count("[[The harbour office") == 2
    assert (done.returncode, done.stderr) == (0, "")
    assert cli("check", "essay.txt", "--against", "papers").stdout == done.stdout


def test_json_and_csv_hold_the_same_passage(cli):
    [report] = cli("compare", "essay.txt", "papers/a.txt", "--format", "json").lines
    table = cli("compare", "essay.txt", "papers/a.txt", "--format", "csv").stdout
    [row] = csv.DictReader(io.StringIO(table))
    [passage] = report["sources"][0]["passages"]
    assert (
        (row["text"], int(row["start"]))
        == (passage["text"], passage["start"])
        == (P, 1 + around(P, 3).index(" " + P))
    )


def test_a_bad_file_is_named_and_the_batch_goes_on(cli, write):
    write("blank.txt", " ")
    done = cli("check", "blank.txt", "essay.txt", "--against", "papers", "--format", "json")
    assert done.lines[0].keys() == {"document", "error"}
    assert done.lines[1]["similarity"] > 0
    assert (done.returncode, done.stderr) == (3, "not read: blank.txt: has no words\n")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("check essay.txt --against papers --fail-above 0.1", 1, ""),
        ("check essay.txt nope.txt --against papers --fail-above 0.1", 1, "nope.txt"),
        ("check essay.txt --against papers --fail-above 0.9", 0, ""),
        ("check essay.txt --against papers --fail-above 25", 2, "from 0 to 1"),
        ("check nope.txt --against papers", 2, "nope.txt: does not exist"),
        ("check essay.txt --against papers --against nope", 2, "nope: does not exist"),
        ("check essay.txt --against papers --threads 0", 2, "threads"),
        ("compare essay.txt papers", 2, "is a folder"),
        ("index papers nope.txt --archive ar", 3, "nope.txt: does not exist"),
        ("index essay.txt --archive papers", 2, "is not empty"),
        ("info --archive papers", 2, "is not a copytrail archive"),
        ("evaluate papers", 2, "is not a PAN corpus"),
    ],
)
def test_exit_status(cli, arguments, status, message):
    done = cli(*arguments.split())
    assert (done.returncode, message in done.stderr) == (status, True), done.stderr


def test_markup_stays_text(cli, write):
    hostile = f"@cmd {P} [red]x[/red] \x1b]0;owned\x07 {Q} " + around("", 9, 300)
    write("=1+1.txt", hostile)
    write("papers/\x1b[2J.txt", hostile)
    shown = cli("check", "=1+1.txt", "--against", "papers", "--full", COLUMNS="400").stdout
    assert "\x1b" not in shown and "[red]x[/red]" in shown
    table = cli("check", "=1+1.txt", "--against", "papers", "--format", "csv").stdout
    assert "\x1b" not in table
    assert next(csv.DictReader(io.StringIO(table)))["text"].startswith("'@cmd")


def test_long_work_shows_progress_on_a_terminal():
    script = (
        "import time; from copytrail.cli.run import Run\n"
        "run = Run(); advance = run.progress('Indexing'); advance('a.txt'); time.sleep(0.5)\n"
        "advance('b.txt'); run.clear()"
    )
    reader, terminal = pty.openpty()
    subprocess.run(
        [sys.executable, "-c", script],
        stderr=terminal,
        check=True,
        env=os.environ | {"TERM": "xterm"},
    )
    assert b"Indexing: 2 done, b.txt" in os.read(reader, 1000)
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""


@pytest.mark.parametrize("command", ["check", "compare", "scan"])
def test_help_has_every_option_and_the_everyday_ones_first(cli, command):
    shown = cli(command, "--help").stdout
    for name, option in declared().items():
        flag = option.flag or f"--{name.replace('_', '-')}"
        assert (f" {flag} " in shown) == ((command, name) != ("scan", "author"))
    places = [
        shown.rindex(part) for part in (" --html ", " --template ", "What counts", "Exact scores")
    ]
    assert places == sorted(places)
