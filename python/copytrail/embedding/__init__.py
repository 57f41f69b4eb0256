"""Sentences as vectors, which are close where they mean the same. It needs the extra `meaning`."""

import os
import threading
from importlib.util import find_spec
from typing import TYPE_CHECKING

from copytrail.errors import InputError, MissingDependencyError
from copytrail.model.document import PathLike

if TYPE_CHECKING:
    from copytrail.embedding.model import Model

_LIBRARIES = (
    "ctranslate2",
    "filelock",
    "huggingface_hub",
    "py3langid",
    "safetensors",
    "tokenizers",
)
# By process. A forked child has its parent's model without the threads, and must not even drop it.
_loaded: "dict[int, Model]" = {}
_locks: dict[int, threading.Lock] = {}


def load(*, may_fetch: bool = False, folder: PathLike | None = None) -> "Model":
    """The model. If this machine lacks it, it is made from `folder`, or else fetched."""
    with _locks.setdefault(os.getpid(), threading.Lock()):
        if os.getpid() not in _loaded:
            if not all(map(find_spec, _LIBRARIES)):
                raise MissingDependencyError(
                    "matching by meaning, and writing to an archive that has its vectors, "
                    "need `pip install '.[meaning]'`"
                )
            from copytrail.embedding.fetching import prepared
            from copytrail.embedding.model import Model

            _loaded[os.getpid()] = Model(prepared(may_fetch, folder))
        return _loaded[os.getpid()]


def require(meaning: bool, folder: PathLike | None) -> None:
    """Takes the user's options, and fails before any work is done if they can't be met."""
    if meaning:
        load(may_fetch=True, folder=folder)
    elif folder:
        raise InputError("a folder for the model has no use without --meaning")
