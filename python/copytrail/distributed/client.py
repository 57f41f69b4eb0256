"""The way to a Dask cluster, and what its workers keep open."""

import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from copytrail.errors import ClusterError, CopytrailError, InputError, MissingDependencyError
from copytrail.model.notice import Notice
from copytrail.store.shards import Shard, Shards
from copytrail.system.notices import Once, send

if TYPE_CHECKING:
    from distributed import Client, Future

_CONNECT_SECONDS = 10
# How long work waits while the cluster has no worker at all.
_WORKER_SECONDS = 60
_POLL_SECONDS = 1


@contextmanager
def connect(address: str, workers: int = 2) -> "Iterator[Client]":
    """A client for a scheduler. `local` starts one on 127.0.0.1, with that many workers."""
    try:
        import cryptography  # noqa: F401 (Dask makes the keys of a local cluster with it)
        from distributed import Client, LocalCluster
    except ImportError:
        message = "a cluster needs the dask extra: pip install '.[dask]' in copytrail's folder"
        raise MissingDependencyError(message) from None

    with ExitStack() as started:
        target: Any = address
        if address == "local":
            # With no host given, Dask finds its address by opening a socket to an outside one.
            # Without TLS, any other user of this machine could run code on it.
            cluster = LocalCluster(
                host="127.0.0.1",
                n_workers=workers,
                threads_per_worker=1,
                processes=True,
                security=True,
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
                memory_limit=0,
                silence_logs="ERROR",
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
    workers = _workers(client)
    return [
        {"workers": [workers[number % len(workers)]], "allow_other_workers": True, "pure": False}
        for number in range(len(shards.all))
    ]


def result_of(client: "Client", task: "Future[Any]") -> Any:
    """Dask itself would wait for ever once the last worker has gone."""
    while not task.done():
        try:
            task.exception(timeout=_POLL_SECONDS)
        except TimeoutError:
            _workers(client)
    return task.result(timeout=_WORKER_SECONDS)


def _workers(client: "Client") -> list[str]:
    deadline = time.monotonic() + _WORKER_SECONDS
    while not (workers := sorted(client.nthreads())):
        if time.monotonic() > deadline:
            raise ClusterError(f"the cluster has had no worker for {_WORKER_SECONDS} s")
        time.sleep(_POLL_SECONDS / 10)
    return workers


@lru_cache(4096)
def opened_shard(folder: str) -> Shards:
    """A worker keeps each shard open. It keeps no list of shards, which could go out of date."""
    return Shards([Shard(Path(folder))], Path(folder))


class Relay:
    """Passes the workers' notices on to the user."""

    def __init__(self) -> None:
        self._hint = Once()

    def send(self, notices: Iterable[Notice]) -> None:
        for notice in notices:
            (self._hint.send if notice.code == "identical-text" else send)(notice)
