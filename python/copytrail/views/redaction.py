"""A report without what it says of some sources. The figures stay as they are."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from copytrail.model.report import Passage, Report, Span

_GAP = " […] "


def renamed(report: Report, names: Mapping[str, tuple[str, Mapping[str, Any]]]) -> Report:
    """`names` has the new id and metadata of some sources."""

    def new(name: str) -> str:
        return names[name][0] if name in names else name

    return replace(
        report,
        sources=tuple(
            replace(s, id=new(s.id), meta=names[s.id][1]) if s.id in names else s
            for s in report.sources
        ),
        findings=tuple(
            replace(f, source=new(f.source), also_in=tuple(map(new, f.also_in)))
            for f in report.findings
        ),
        left_out=tuple(replace(item, id=new(item.id)) for item in report.left_out),
    )


def redacted(report: Report, labels: Mapping[str, str]) -> Report:
    """Each of these sources gets a label and a number, and keeps only the words that match."""
    sources = tuple(
        replace(s, passages=tuple(map(_only_matching, s.passages)), sentences=None)
        if s.id in labels
        else s
        for s in report.sources
    )
    numbers = {source.id: f" ({n})" for n, source in enumerate(report.sources, 1)}
    names = {
        name: (label + numbers.get(name, ""), dict[str, Any]()) for name, label in labels.items()
    }
    return renamed(replace(report, sources=sources), names)


def _only_matching(passage: Passage) -> Passage:
    """The source's offsets then count in its new `source_text`."""
    text, pieces, tiles = "", [], []
    for piece in passage.pieces:
        start, reached = len(text), piece.source_start
        own = [tile for tile in passage.tiles if piece.start <= tile.start < piece.end]
        for tile in sorted(own, key=lambda tile: tile.source_start):
            text += _GAP if tile.source_start > reached + 2 else " " * min(1, len(text))
            words = passage.text[tile.start - passage.start : tile.end - passage.start]
            tiles.append(Span(tile.start, tile.end, len(text), len(text) + len(words)))
            text, reached = text + words, tile.source_end
        text += _GAP if piece.source_end > reached + 2 else ""
        pieces.append(Span(piece.start, piece.end, start, len(text)))
    return replace(
        passage,
        source_start=0,
        source_end=len(text),
        source_text=text,
        source_pages=None,
        pieces=tuple(pieces),
        tiles=tuple(sorted(tiles, key=lambda tile: tile.start)),
        context=(("", ""),) * len(pieces),
    )
