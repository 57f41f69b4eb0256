"""The texts of a scan, as what each of them is checked against."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from copytrail import _native
from copytrail.engine.corpus import Evidence, match_chosen
from copytrail.engine.query import Query
from copytrail.engine.scanning.templates import CommonText
from copytrail.engine.settings import Settings
from copytrail.engine.wording import alignments
from copytrail.measures import MOST_PAIRS
from copytrail.measures.profile import Profile
from copytrail.measures.sentences import Sentences
from copytrail.measures.setting import Measure
from copytrail.model.alignment import Match
from copytrail.model.details import Layout
from copytrail.model.document import Document, digest_of
from copytrail.model.header import Header
from copytrail.model.word_sets import NO_WORDS
from copytrail.store.shards import Shards
from copytrail.store.versions import encoded
from copytrail.store.writing import changing

_PLAIN = Layout()


def text_key(text: Document | Header) -> str:
    """The same for the documents that must give the same result, which are aligned once."""
    if text.layout == _PLAIN:
        return text.digest
    return f"{text.digest} {digest_of(repr(text.layout).encode())}"


def archived_key(header: Header) -> str:
    """A text of the set can be in an archive too, where its prompt is not set aside."""
    return f"{text_key(header)} archived"


class SetCorpus:
    """The texts of a scan, by key. A text is its own source only if the set has it twice."""

    def __init__(
        self,
        texts: Mapping[str, Document],
        copies: Counter[str],
        common: CommonText,
        settings: Settings,
    ) -> None:
        self._texts = texts
        self._copies = copies
        self._common = common
        self._partners = _partners(texts, settings.profile, settings) if settings.profile else None
        self._stored: dict[str, bytes] = {}
        """What stands for each text in the index."""
        self._headers: dict[bytes, Header] = {}
        index = Shards.in_memory(sketches=settings.options["meaning"])
        if self._partners is None:
            with changing(index, 0) as transaction:
                for key, document in texts.items():
                    transaction.write(indexed := _indexed(key, document), document.text)
                    self._stored[key] = stored = encoded(indexed)
                    self._headers[stored] = replace(Header.of(document), id=key)
                transaction.finish()
        self._snapshots = index.snapshots()
        self._search = _native.SetSearch(
            self._snapshots, screen=not settings.judges_every_candidate
        )

    def search(self, queries: Mapping[str, Query]) -> dict[str, Callable[[], Evidence]]:
        """Looks them up all at once. Each answer can still raise its own `ReadError`."""
        if self._partners is not None:
            return {
                key: partial(self._evidence, key, query, [], False)
                for key, query in queries.items()
            }
        found = self._search.search([(q.suspect, self._stored[key]) for key, q in queries.items()])
        return {
            key: partial(self._retrieved, key, query, *own)
            for (key, query), own in zip(queries.items(), found, strict=True)
        }

    def _retrieved(
        self,
        key: str,
        query: Query,
        sources: Sequence[tuple[bytes, Sequence[_native.Alignment]]],
        limited: bool,
    ) -> Evidence:
        headed = ((self._headers[stored], found) for stored, found in sources)
        matches = [
            Match(header, alignments(found), query.score(self._texts[header.id]))
            for header, found in headed
        ]
        if query.settings.options["meaning"]:
            from copytrail.engine.meaning import with_archive

            keeps_prompts = query.settings.options["keep_stock"]
            matches = with_archive(
                query,
                matches,
                self._snapshots,
                [_indexed(key, self._texts[key])],
                header_of=self._headers.__getitem__,
                prompt_of=lambda h: NO_WORDS if keeps_prompts else self._common.prompt_in(h.id),
            )
        return self._evidence(key, query, matches, limited)

    def _evidence(self, key: str, query: Query, matches: list[Match], limited: bool) -> Evidence:
        chosen = {key} if self._copies[key] > 1 else set()
        if self._partners is not None:
            chosen |= self._partners[key] - {key}
        if chosen:
            matches += by_key(match_chosen(query, [self._texts[other] for other in sorted(chosen)]))
        return Evidence(matches, limited, others=len(self._texts) - 1)


def by_key(matches: Sequence[Match], key_of: Callable[[Header], str] = text_key) -> list[Match]:
    """One for each text, whose header has the key for an id."""
    keyed = {key_of(match.header): match for match in matches}
    return [match._replace(header=replace(match.header, id=key)) for key, match in keyed.items()]


def _indexed(key: str, document: Document) -> Header:
    return Header.of(Document(document.text, key))


def _partners(
    texts: Mapping[str, Document], profile: Profile, settings: Settings
) -> dict[str, set[str]]:
    """Exactly the pairs at or above the threshold, from the all-pairs kernel."""
    owners, units = [], []
    for key, document in texts.items():
        if profile.unit == "sentences":
            own = Sentences.of(document.visible_text, settings.options["min_sentence_words"]).texts
        else:
            own = [settings.without_templates(document.visible_text)]
        owners += [key] * len(own)
        units += own
    partners: dict[str, set[str]] = {key: set() for key in texts}
    prepared, measure = profile.preparation.prepare(units), Measure.named(profile.measure)
    for i, j, _ in prepared.at_least(None, measure, profile.threshold, MOST_PAIRS):
        partners[owners[i]].add(owners[j])
        partners[owners[j]].add(owners[i])
    return partners
