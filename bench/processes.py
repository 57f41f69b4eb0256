"""Measures a statement in a Python of its own."""

import compileall
import json
import statistics
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import copytrail

# A child's own counts start from its parent's, so they are read from /proc.
_MEASURE = """
import json, re, sys, time, warnings, copytrail
from copytrail import Archive
warnings.simplefilter("ignore")
def count(file, name):
    return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/" + file).read())[1])
names = sys.argv[3:]
exec(sys.argv[1])
written, started = count("io", "wchar"), time.perf_counter()
answer = eval(sys.argv[2])
seconds, written = time.perf_counter() - started, count("io", "wchar") - written
print(json.dumps([seconds, count("status", "VmHWM") / 1e3, written / 1e6, answer]))
"""


@cache
def python() -> str:
    """With the package compiled, as pip leaves it."""
    compileall.compile_dir(Path(copytrail.__file__).parent, quiet=1)
    return sys.executable


def output(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout


class Measured(NamedTuple):
    seconds: float
    peak_megabytes: float
    written_megabytes: float
    answer: Any


def measure(expression: str, *names: object, setup: str = "") -> Measured:
    """The expression sees `names` as strings, and gives the answer."""
    command = python(), "-c", _MEASURE, setup, expression, *names
    return Measured(*json.loads(output(*command)))


def typical(runs: list[Measured]) -> Measured:
    """The run with the median time."""
    middle = statistics.median_low(run.seconds for run in runs)
    return next(run for run in runs if run.seconds == middle)
