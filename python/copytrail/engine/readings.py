"""The texts that the writers were meant to use."""

from copytrail.engine.corpus import Evidence, ShardCorpus
from copytrail.engine.query import Query
from copytrail.engine.settings import Settings
from copytrail.model.header import Header


class Readings:
    """They are searched apart, so that no archive beside them changes what is found in them."""

    def __init__(self, settings: Settings) -> None:
        readings, meaning = settings.readings, settings.options["meaning"]
        self._digests = {reading.digest for reading in readings}
        self._corpus = ShardCorpus.of(readings, meaning) if readings else None

    def search(self, query: Query) -> Evidence:
        return self._corpus.search(query) if self._corpus else Evidence()

    def has(self, header: Header) -> bool:
        return header.digest in self._digests
