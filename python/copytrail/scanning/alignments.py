"""Finds the pairs of distinct texts that share something, and aligns each both ways."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from copytrail import _native
from copytrail.archive import Archive
from copytrail.archive.entry import Archived, Entry
from copytrail.archive.lookup import Lookup
from copytrail.checking.options import Options
from copytrail.checking.reporting import Match, build_report
from copytrail.checking.scoring import Scored
from copytrail.checking.sentences import Sentences
from copytrail.checking.subject import Subject
from copytrail.document import Document
from copytrail.errors import ReadError
from copytrail.measures import MOST_PAIRS
from copytrail.measures.setting import Measure
from copytrail.profile import Profile
from copytrail.report import Report, Source
from copytrail.threads import ordered_map


@dataclass
class Alignments:
    """Texts go by their digests."""

    alone: dict[str, Report | ReadError] = field(default_factory=dict)
    """Each text of the set without any source, or why it can't be scored."""
    directed: dict[tuple[str, str], Source] = field(default_factory=dict)
    """What the second text is as a source of the first."""
    archived: dict[str, list[Entry]] = field(default_factory=dict)
    """For each text of the set, the archived documents that it was aligned with."""
    limited: bool = False


class Aligner:
    def __init__(
        self, members: Sequence[Document], lookup: Lookup | None, options: Options
    ) -> None:
        self._texts = {member.digest: member for member in members}
        self._copies: defaultdict[str, int] = defaultdict(int)
        for member in members:
            self._copies[member.digest] += 1
        self._lookup = lookup
        # These two rules are about particular documents, and are applied to the finished pairs.
        self._options = replace(options, exclude_sources=(), before=None)
        self._archived_texts: dict[str, Document] = {}
        self._result = Alignments()

    def run(self, progress: Callable[[str], None]) -> Alignments:
        propose = (
            self._by_profile(self._options.profile) if self._options.profile else self._by_index()
        )
        for digest in ordered_map(lambda text: self._forward(text, propose), self._texts.values()):
            progress(self._texts[digest].id)
        missing = defaultdict(list)
        for a, b in self._result.directed:
            if (b, a) not in self._result.directed:
                missing[b].append(a)
        for _ in ordered_map(lambda item: self._backward(*item), missing.items()):
            pass
        return self._result

    def _by_index(self) -> Callable[[Subject], Iterable[str]]:
        index = Archive.in_memory()
        index.add(Document(text.text, digest) for digest, text in self._texts.items())
        snapshots, screen = index._shards.snapshots(), not self._options.sentences

        def propose(subject: Subject) -> Iterable[str]:
            candidates, limited, _ = _native.candidates(subject.suspect, snapshots, False, screen)
            self._result.limited |= limited
            return (Archived.of(candidate.stored).entry.id for candidate in candidates)

        return propose

    def _by_profile(self, profile: Profile) -> Callable[[Subject], Iterable[str]]:
        """Exactly the pairs at or above the threshold, from the all-pairs kernel."""
        owners, units = [], []
        for digest, document in self._texts.items():
            texts = [self._options.without_templates(document.visible_text)]
            if profile.unit == "sentences":
                texts = Sentences.of(document.visible_text, self._options.min_sentence_words).texts
            owners += [digest] * len(texts)
            units += texts
        partners = {digest: {digest} for digest in self._texts}
        prepared, measure = profile.preparation.prepare(units), Measure.named(profile.measure)
        for i, j, _ in prepared.at_least(None, measure, profile.threshold, MOST_PAIRS):
            partners[owners[i]].add(owners[j])
            partners[owners[j]].add(owners[i])
        return lambda subject: partners[subject.document.digest]

    def _forward(self, document: Document, propose: Callable[[Subject], Iterable[str]]) -> str:
        digest = document.digest
        try:
            subject = Subject(document, self._options)
            others = [
                other for other in propose(subject) if other != digest or self._copies[digest] > 1
            ]
            self._align(subject, [self._texts[other] for other in others])
            if self._lookup:
                self._look_up(subject, self._lookup)
            self._result.alone[digest] = build_report(subject, [])
        except ReadError as error:
            self._result.alone[digest] = error
        return digest

    def _look_up(self, subject: Subject, lookup: Lookup) -> None:
        found = lookup.search(subject, with_text=True)
        self._result.limited |= found.limited
        self._result.archived[subject.document.digest] = [hit.entry for hit in found.hits]
        for hit in found.hits:
            assert hit.text is not None
            source = self._archived_texts.setdefault(hit.entry.digest, hit.entry.document(hit.text))
            self._record(subject, source, hit.passages, hit.scored)

    def _backward(self, digest: str, others: list[str]) -> None:
        try:
            subject = Subject(
                self._texts.get(digest) or self._archived_texts[digest], self._options
            )
        except ReadError:
            return  # it has no words that count, and so no share
        self._align(subject, [self._texts[other] for other in others])

    def _align(self, subject: Subject, sources: list[Document]) -> None:
        aligned = _native.align_texts(subject.suspect, [source.text for source in sources])
        for source, passages in zip(sources, aligned, strict=True):
            scored = subject.score(source) if self._options.needs_source_text else Scored()
            self._record(subject, source, passages, scored)

    def _record(
        self, subject: Subject, source: Document, passages: "list[_native._Passage]", scored: Scored
    ) -> None:
        match = Match(source.digest, {}, source.pages, passages, scored)
        try:
            report = build_report(subject, [match], list_every_source=True)
        except ReadError:  # all of it is quoted from this source, and quotations are set aside
            report = build_report(subject, [replace(match, passages=[])], list_every_source=True)
        self._result.directed[subject.document.digest, source.digest] = report.sources[0]
