"""Opens what a user names to be searched: archives, and anything that can be read."""

import os
from collections.abc import Iterable

from copytrail.errors import ReadError
from copytrail.model.details import STANDARD_INPUT
from copytrail.model.document import Inputs, each_input, is_rows
from copytrail.model.header import Header
from copytrail.store.shards import Shards
from copytrail.store.writing import changing
from copytrail.system.files import is_archive
from copytrail.system.paths import resolved


def split_sources(given: Inputs) -> tuple[list[Shards], Inputs]:
    """The archives among them, and all the rest."""
    if is_rows(given):  # alone, a dictionary can be texts by their ids
        return [], given
    archives, loose = [], []
    for item in each_input(given):
        if not isinstance(item, str | os.PathLike) or item == STANDARD_INPUT:
            loose.append(item)
        elif is_archive(path := resolved(item)):
            archives.append(Shards.open(path))
        elif os.path.lexists(path):
            loose.append(item)
        else:
            # A mistyped archive must not pass for a lower similarity.
            raise ReadError(str(path), "does not exist")
    return archives, loose


def indexed_in_memory(texts: Iterable[tuple[Header, str]], sketches: bool) -> Shards:
    """Each text just as it is given, without the rules on identity."""
    shards = Shards.in_memory(sketches)
    with changing(shards, 0) as transaction:
        for header, text in texts:
            transaction.write(header, text)
        transaction.finish()
    return shards
