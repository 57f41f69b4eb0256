"""This code against the last release, which is built beside it and run in turn."""

import compileall
import json
import os
import statistics
import subprocess
import sys
import venv
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import copytrail

from bench import corpora
from bench.results import Row, at_most
from bench.timing import both, race

RELEASE = "02506ee"
_ROOT = Path(__file__).parent.parent
TIMES = "{:.2f}×"


@cache
def pythons() -> tuple[str, str]:
    """This code's, and the release's. COPYTRAIL_RELEASE can name a Python that has the release."""
    compileall.compile_dir(Path(copytrail.__file__).parent, quiet=1)  # as pip does
    built = _ROOT / "target" / f"release-{RELEASE}"
    python = os.environ.get("COPYTRAIL_RELEASE") or str(built / "bin/python")
    if "COPYTRAIL_RELEASE" not in os.environ and not (built / "bin/copytrail").exists():
        venv.create(built, with_pip=True)
        subprocess.run(
            [python, "-m", "pip", "install", f"git+{_ROOT.as_uri()}@{RELEASE}"], check=True
        )
    return sys.executable, python


def output(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout


@cache
def archives(*names: str) -> list[Path]:
    """The same corpora, as each of the two has indexed them."""
    script = "import sys, copytrail; copytrail.Archive.create(sys.argv[1]).add(sys.argv[2:])"
    folders = [corpora.scratch_folder() for _ in pythons()]
    for python, folder in zip(pythons(), folders, strict=True):
        output(python, "-c", script, folder, *map(corpora.corpus, names))
    return folders


_LOOKUPS = """
import json, statistics, sys, time, copytrail
archive, times = copytrail.Archive.open(sys.argv[1]), []
for document in list(map(copytrail.read, sys.argv[2:])):
    started = time.perf_counter()
    archive.check(document)
    times.append(time.perf_counter() - started)
print(statistics.median(times))
"""


def lookups() -> Iterator[Row]:
    essays = list(corpora.pan_reuse())
    for names in (("pan13/src",), ("pan13/src", "books")):
        sides = list(zip(pythons(), archives(*names), strict=True))
        rounds = [
            [
                json.loads(output(python, "-c", _LOOKUPS, archive, *essays))
                for python, archive in sides
            ]
            for _ in range(9)
        ]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        what = " and ".join(names)
        yield at_most(f"a lookup in {what}", ours / theirs, 1, TIMES, both(ours, theirs))
        essay = next(name for name in essays if 5000 < Path(name).stat().st_size < 12_000)
        commands = (
            partial(output, python, "-m", "copytrail", "check", essay, "--against", archive)
            for python, archive in sides
        )
        times, answers = race(*commands, rounds=31)
        assert len({answer.splitlines()[0] for answer in answers}) == 1
        yield at_most(
            "a whole `copytrail check` there", times[0] / times[1], 1.33, TIMES, both(*times)
        )
