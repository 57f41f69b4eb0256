"""Indexing and checking on a Dask cluster whose workers share the storage.

Dask schedules, moves data and retries. Every task here can be run again with the same effect.
"""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from copytrail.archive.shards import Shards
from copytrail.errors import (
    ClusterError,
    CopytrailError,
    InputError,
    MissingDependencyError,
    SkippedFileWarning,
)

if TYPE_CHECKING:
    from distributed import Client

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 60


@contextmanager
def connect(address: str, workers: int = 2) -> "Iterator[Client]":
    """A client for a scheduler. `local` starts one on 127.0.0.1, with that many workers."""
    try:
        from distributed import Client, LocalCluster
    except ImportError:
        message = "a cluster needs the dask extra: pip install '.[dask]' in copytrail's folder"
        raise MissingDependencyError(message) from None

    with ExitStack() as started:
        target: Any = address
        if address == "local":
            # With no host given, Dask finds its address by opening a socket to an outside one.
            cluster = LocalCluster(
                host="127.0.0.1",
                n_workers=workers,
                threads_per_worker=1,
                processes=True,
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
                memory_limit=0,
                silence_logs=logging.ERROR,
            )
            target = started.enter_context(cluster)
        try:
            client = Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise ClusterError(f"the scheduler at {address} cannot be reached: {error}") from error
        yield started.enter_context(client)


@contextmanager
def cluster_errors() -> Iterator[None]:
    """Whatever goes wrong in Dask is an error of ours, and never a shorter result."""
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        yield
    except CopytrailError:
        raise
    except (OSError, CancelledError, KilledWorker, RuntimeError) as error:
        raise ClusterError(f"the cluster failed: {error or type(error).__name__}") from error


def placements(client: "Client", shards: Shards) -> list[dict[str, Any]]:
    """For each shard, a preferred worker, so that its files stay open and cached in one place."""
    if any(shard.folder is None for shard in shards.all):
        raise InputError("a cluster works on archives only; index folders and files first")
    client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
    workers = sorted(client.nthreads())
    return [
        {"workers": [workers[number % len(workers)]], "allow_other_workers": True, "pure": False}
        for number in range(len(shards.all))
    ]


@lru_cache(4096)
def opened(folder: str) -> Shards:
    """A worker keeps what it has opened."""
    return Shards.open(Path(folder))


def repeat_warnings(found: Sequence[SkippedFileWarning]) -> None:
    for warning in found:
        warnings.warn(warning, stacklevel=2)
