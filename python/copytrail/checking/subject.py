"""A document under check, and the report that its matches make."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import starmap
from typing import Any

from copytrail import _native
from copytrail.checking.credit import greedy, word_set
from copytrail.checking.options import Options
from copytrail.checking.scoring import Scored, Scorer
from copytrail.document import Document
from copytrail.errors import InputError, ReadError
from copytrail.report import Kind, Passage, Report, Source, Span

# Below this tiling score, most of the wording is new.
_EDITED_SCORE = 0.6
_SHORTEST_PASSAGE = 12


@dataclass(frozen=True, slots=True)
class Match:
    """A source with its passages as the aligner gives them."""

    id: str
    meta: Mapping[str, Any]
    passages: "list[_native._Passage]"
    earlier_version: int | None = None
    scored: Scored = field(default_factory=Scored)

    @property
    def is_finding(self) -> bool:
        return bool(self.passages or self.scored.similar or self.scored.sentences)


class Subject:
    def __init__(self, document: Document, options: Options) -> None:
        self._scorer = Scorer(document.text, options)
        self.document = document
        self.suspect = _native.Suspect(document.text, [])
        self.words = self.suspect.words

    def score(self, source_text: str) -> Scored:
        try:
            return self._scorer.score(source_text)
        except InputError as error:
            # A limit that this document ran into must not end a whole batch.
            raise ReadError(self.document.id, f"cannot be scored: {error}") from error

    def report(
        self, matches: Iterable[Match], notes: Sequence[str] = (), limited: bool = False
    ) -> Report:
        ordered = sorted(matches, key=lambda match: (match.id, match.earlier_version or 0))
        covers = [
            word_set((first, end) for row in match.passages for _, first, end in row[2])
            for match in ordered
        ]
        sources, reused = [], 0
        for index, added in greedy(covers):
            match = ordered[index]
            reused += added
            sources.append(
                Source(
                    id=match.id,
                    similarity=covers[index].bit_count() / self.words,
                    unique=added / self.words,
                    scores=match.scored.scores,
                    similar=match.scored.similar,
                    sentences=match.scored.sentences,
                    passages=tuple(map(self._passage, match.passages)),
                    meta=match.meta,
                    earlier_version=match.earlier_version,
                )
            )
        notes = list(notes)
        if self.words < _SHORTEST_PASSAGE and not reused:
            notes.append("The document is too short for a reused passage to be recognised.")
        if limited:
            notes.append("Very many documents share one of its passages; not all are listed.")
        return Report(
            document=self.document.id,
            words=self.words,
            similarity=reused / self.words,
            quoted=0.0,
            sources=tuple(sources),
            limited=limited,
            notes=tuple(notes),
        )

    def _passage(self, row: "_native._Passage") -> Passage:
        span, source_text, pieces, tiles, score, verbatim = row
        kind: Kind = "verbatim" if verbatim else "edited" if score >= _EDITED_SCORE else "reworded"
        return Passage(
            *span,
            kind=kind,
            score=score,
            quoted=False,
            words=sum(end - first for _, first, end in pieces),
            text=self.document.text[span[0] : span[1]],
            source_text=source_text,
            pieces=tuple(Span(*piece) for piece, _, _ in pieces),
            tiles=tuple(starmap(Span, tiles)),
        )
