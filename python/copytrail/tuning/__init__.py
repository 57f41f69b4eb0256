"""The second paper's framework: finds the measure and threshold that suit a kind of text."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from copytrail import _native
from copytrail.errors import InputError
from copytrail.measures.profile import Unit
from copytrail.model.document import PathLike
from copytrail.tuning.labels import from_table, from_tuples

if TYPE_CHECKING:
    from copytrail.tuning.search import Tuning


def tune(
    labels: PathLike | Iterable[Sequence[Any]],
    *,
    documents: PathLike | None = None,
    positive: str | Iterable[str] = (),
    unit: Unit | None = None,
    language: str = "english",
    segment: bool | None = None,
    synonyms: bool = False,
    progress: Callable[[str], None] | None = None,
) -> "Tuning":
    """Ranks every measure, parameter and preparation by its best F on labelled pairs.

    `labels` is a CSV file, a folder with one, or tuples of suspect, source, label and maybe group.
    With `documents`, or with no label column, every unlisted pair in that folder is dissimilar.
    `positive` names the labels that mean similar. `unit` defaults to what most of the texts are.
    `segment` and `synonyms` add those preparations to the search; Vietnamese words are tried by
    default if the `vi` extra is installed.
    """
    from numpy import median

    from copytrail.tuning.search import preparations, search

    how = preparations(language, segment, synonyms)
    how[-1].prepare([""])  # fails now if something is not installed
    names = [positive] if isinstance(positive, str) else positive
    wanted = frozenset(str(name).strip().lower() for name in names)
    if isinstance(labels, str | os.PathLike):
        labelled = from_table(labels, documents, wanted)
    elif documents is None:
        labelled = from_tuples(labels, wanted)
    else:
        raise InputError("documents= goes with a CSV file")
    if unit is None:
        typical = median([len(_native.sentences(text)) for text in labelled.texts])
        unit = "sentences" if typical < 2 else "documents"
    result = search(labelled, unit, how, progress)
    if not result.trials[0].in_sample.tp:
        raise InputError("no similar pair shares a word, so no measure can tell them apart")
    return result
