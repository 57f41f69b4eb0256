"""The corpora under COPYTRAIL_DATA, and archives made from them."""

import csv
import os
import random
import re
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

import copytrail
from copytrail import Archive, Document
from copytrail.evaluation.pan import Pair, read_pairs

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
WORD = re.compile(r"[^\W_]+")


def corpus(name: str) -> Path:
    folder = Path(os.environ.get("COPYTRAIL_DATA", "")) / name
    if "COPYTRAIL_DATA" not in os.environ or not folder.is_dir():
        raise SystemExit(f"set COPYTRAIL_DATA to a folder that holds {name}")
    return folder.resolve()


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="copytrail-bench-")


def scratch_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=_scratch().name))


@cache
def documents(name: str) -> list[Document]:
    return [item for item in copytrail.read_many(corpus(name)) if isinstance(item, Document)]


@cache
def archive_of(*names: str) -> Archive:
    archive = Archive.create(scratch_folder())
    archive.add(document for name in names for document in documents(name))
    return archive


@cache
def pan_documents() -> dict[str, Document]:
    return {document.id: document for document in documents("pan13/src") + documents("pan13/susp")}


@cache
def pan_reuse() -> dict[str, list[Pair]]:
    """For each suspicious document with labelled reuse, its labelled pairs."""
    by_suspect = defaultdict(list)
    for pair in read_pairs(corpus("pan13")):
        if pair.cases:
            by_suspect[str(pair.suspect)].append(pair)
    return dict(by_suspect)


def clough_pairs() -> list[tuple[Document, Document, bool]]:
    folder = corpus("clough")
    with (folder / "labels.csv").open() as labels:
        rows = list(csv.reader(labels))[1:]
    read = copytrail.read
    return [(read(folder / a), read(folder / b), label == "1") for a, b, label in rows]


def author(book: Document) -> str:
    return Path(book.id).name.split("___")[0]


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def excerpt(text: str, characters: int, rng: random.Random) -> str:
    """Whole sentences from a random place."""
    start = rng.randrange(max(1, len(text) - characters))
    return " ".join(sentences(text[start : start + characters])[1:-1])


def planted(host: str, passages: list[str], rng: random.Random) -> tuple[str, list[range]]:
    """The host with each passage between two of its sentences, and where they ended up."""
    parts = sentences(host)
    before = dict(zip(sorted(rng.sample(range(len(parts)), len(passages))), passages, strict=True))
    text, places = "", []
    for number, sentence in enumerate(parts):
        if number in before:
            places.append(range(len(text), len(text) + len(before[number])))
            text += before[number] + " "
        text += sentence + " "
    return text, places
