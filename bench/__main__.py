"""Runs the benchmarks, and writes their tables into docs/benchmarks.md.

It exits with an error if a figure has fallen below its floor.
"""

import argparse
import datetime
import os
import platform
import re
import subprocess
import warnings
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from copytrail import SkippedFileWarning

from bench.results import Row

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"
PARTS = {
    "accuracy": "accuracy.pan13 accuracy.clough accuracy.strangers",
    "retrieval": "retrieval.labelled_sources retrieval.planted_sentences retrieval.small_archives "
    "retrieval.long_documents",
    "essays": "findings.strangers findings.planted_paragraphs findings.one_class",
    "findings": "findings.papers findings.references",
    "scan": "accuracy.reuters",
    "meaning": "meaning.recall meaning.independent meaning.inside_papers meaning.one_field",
    "meaning-costs": "meaning.costs",
    "udhr": "scripts.udhr",
    "vietnamese": "scripts.vietnamese_news",
    "reading": "reading.papers",
    "speed": "speed.lookups speed.indexing speed.two_cores",
    "copies": "speed.mass_copies",
    "workloads": "workloads.one_subject workloads.crowds workloads.long_texts "
    "workloads.single_adds",
    "corpora": "large.reference_corpora",
    "large": "large.ten_gigabytes",
    "kernels": "kernels.rouge_matrix kernels.long_lcs kernels.cosine kernels.tiling kernels.growth",
    "reference": "papers.reference_figures",
    "framework": "papers.framework",
    "synonyms": "papers.synonyms",
    "faults": "faults.every_step",
    "durability": "durability.kills durability.full_disk durability.flipped_bytes "
    "durability.readers_and_writer durability.interruptions",
    "service": "service.burst service.kills",
    "shards": "scale.shards",
}
_PACKAGES = ("copytrail", "tantivy", "rapidfuzz", "scipy", "scikit-learn", "rouge-rust")
_PACKAGES += ("rouge-score-rs", "typer", "distributed")


def _machine() -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    sim_text = ["dpkg-query", "-W", "-f=${Version}", "similarity-tester"]
    versions = [f"{name} {version(name)}" for name in _PACKAGES]
    versions.append(f"sim_text {subprocess.run(sim_text, capture_output=True, text=True).stdout}")
    return (
        f"{datetime.date.today()}: {len(os.sched_getaffinity(0))} cores of "
        f"{processor[1] if processor else platform.machine()}, {memory:.0f} GB, "
        f"{platform.system()}, Python {platform.python_version()}.\n{', '.join(versions)}.\n"
    )


def _table(rows: list[Row]) -> str:
    cells = [("", "measured"), ("---", "---"), *((row.what, row.measured) for row in rows)]
    return "".join(f"| {what} | {measured} |\n" for what, measured in cells)


def _write(part: str, text: str) -> None:
    page = PAGE.read_text(encoding="utf-8")
    before, start, rest = page.partition(f"<!-- {part} -->\n")
    PAGE.write_text(before + start + text + rest[rest.index("<!-- end -->") :], encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; the default is all")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := set(parts) - PARTS.keys():
        parser.error(f"no such part: {min(unknown)}")
    warnings.simplefilter("ignore", SkippedFileWarning)
    fallen: list[Row] = []
    for part in parts:
        rows = []
        for module, function in (name.split(".") for name in PARTS[part].split()):
            for row in getattr(import_module(f"bench.{module}"), function)():
                print(f"{row.what}: {row.measured}", flush=True)
                rows.append(row)
        _write(part, _table(rows))
        fallen += [row for row in rows if not row.holds]
    _write("machine", _machine())
    if fallen:
        raise SystemExit("\n".join(f"{r.what}: {r.measured} is not {r.floor}" for r in fallen))


if __name__ == "__main__":
    main()
