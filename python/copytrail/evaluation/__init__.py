"""Scores the aligner, or another tool's detections, on a corpus in PAN's format."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from copytrail.engine.checker import Checker
from copytrail.engine.corpus import ChosenDocuments
from copytrail.engine.settings import Settings
from copytrail.errors import InputError, ReadError
from copytrail.evaluation.pan import Pair, read_pairs, read_spans
from copytrail.evaluation.plagdet import Quality, quality
from copytrail.model.document import PathLike
from copytrail.model.report import Failure, Span
from copytrail.model.result import Result
from copytrail.reading import read
from copytrail.system.notices import notify_unread
from copytrail.system.paths import resolved
from copytrail.system.threads import ordered_map

__all__ = ["Evaluation", "Quality", "evaluate"]

_CACHED_TEXTS = 4096


@dataclass(frozen=True, slots=True)
class Evaluation(Result):
    overall: Quality
    kinds: tuple[Quality, ...]
    failed: tuple[Failure, ...]
    """The files that could not be read. Their cases count as missed."""


def evaluate(
    corpus: PathLike,
    detections: PathLike | None = None,
    *,
    progress: Callable[[str], None] | None = None,
) -> Evaluation:
    """Aligns every listed pair, or reads its detections from a folder of PAN XML files."""
    pairs = read_pairs(resolved(corpus))
    detect = _aligner() if detections is None else _reader(resolved(detections), pairs)

    def attempt(pair: Pair) -> Sequence[Span] | Failure:
        try:
            return detect(pair)
        except ReadError as error:
            return Failure(error.document, error.cause)

    failed: dict[str, Failure] = {}
    by_kind = defaultdict(list)
    for pair, found in zip(pairs, ordered_map(attempt, pairs), strict=True):
        if isinstance(found, Failure) and found.document not in failed:
            failed[found.document] = found
            notify_unread(found)
        by_kind[pair.kind].append((pair.cases, () if isinstance(found, Failure) else found))
        if progress:
            progress(pair.xml_name)
    return Evaluation(
        overall=quality("overall", [pair for kind in by_kind.values() for pair in kind]),
        kinds=tuple(quality(kind, by_kind[kind]) for kind in sorted(by_kind)),
        failed=tuple(failed.values()),
    )


def _aligner() -> Callable[[Pair], Sequence[Span]]:
    document = lru_cache(_CACHED_TEXTS)(read)
    # A corpus's truth takes no account of what is a reference.
    settings = Settings({"keep_references": True})

    def detect(pair: Pair) -> list[Span]:
        checker = Checker(ChosenDocuments([document(pair.source)]), settings)
        [source] = checker.check(document(pair.suspect)).sources
        return [Span(p.start, p.end, p.source_start, p.source_end) for p in source.passages]

    return detect


def _reader(folder: Path, pairs: Sequence[Pair]) -> Callable[[Pair], Sequence[Span]]:
    files = {file.name: file for file in folder.rglob("*.xml")}
    if not any(pair.xml_name in files for pair in pairs):
        raise InputError(f"{folder} holds no detections, such as {pairs[0].xml_name}")

    def detect(pair: Pair) -> Sequence[Span]:
        file = files.get(pair.xml_name)
        return read_spans(file, "plagiarism") if file else ()

    return detect
