"""The files in a server's folder. Each is on the disk, whole, before its writer returns."""

import gzip
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import repeat
from pathlib import Path
from typing import Any, Literal

from copytrail import Document, Report
from copytrail.model.result import from_plain, to_plain

Part = Literal["original", "document", "report", "template", "prompts"]
_WRITERS = 8


class Files:
    """They go by the id of a submission or a collection."""

    def __init__(self, folder: Path) -> None:
        self.archive = folder / "archive"
        self.incoming = folder / "incoming"
        """Each drop of files until it is unpacked, and files that are being written."""
        self._kept = folder / "files"

    def create(self) -> None:
        for folder in (self.incoming, *(self._kept / f"{n:02x}" for n in range(256))):
            folder.mkdir(parents=True, exist_ok=True)
        sync_folder(self._kept)

    def path(self, own_id: str, part: Part) -> Path:
        return self._kept / own_id[:2] / f"{own_id}.{part}"

    def scratch(self) -> Path:
        return self.incoming / f"{uuid.uuid4()}.new"

    def keep(self, scratch: Path, own_id: str, part: Part) -> None:
        scratch.replace(target := self.path(own_id, part))
        sync_folder(target.parent)

    def write(self, own_id: str, part: Part, data: bytes) -> None:
        write_synced(scratch := self.scratch(), [data])
        self.keep(scratch, own_id, part)

    def save(self, own_id: str, part: Part, value: Any) -> None:
        self.write(own_id, part, gzip.compress(json.dumps(to_plain(value)).encode(), 1))

    def save_all(self, part: Part, values: Mapping[str, Any]) -> None:
        """Side by side, since each waits for the disk twice."""
        with ThreadPoolExecutor(_WRITERS) as pool:
            list(pool.map(self.save, values, repeat(part), values.values()))

    def _load(self, own_id: str, part: Part) -> Any:
        return json.loads(gzip.decompress(self.path(own_id, part).read_bytes()))

    def document(self, submission_id: str) -> Document:
        return from_plain(Document, self._load(submission_id, "document"))

    def report(self, submission_id: str) -> Report:
        return Report.from_dict(self._load(submission_id, "report"))

    def texts(self, collection_id: str, part: Literal["template", "prompts"]) -> list[str]:
        with suppress(FileNotFoundError):
            return list(self._load(collection_id, part))
        return []

    def erase(self, own_id: str) -> None:
        for file in (folder := self._kept / own_id[:2]).glob(f"{own_id}.*"):
            file.unlink(missing_ok=True)
        sync_folder(folder)

    def sweep(self, waiting: Iterable[str]) -> None:
        """Deletes what a crash left half written. Nothing may be writing."""
        for left in {*self.incoming.iterdir()} - {self.incoming / name for name in waiting}:
            shutil.rmtree(left) if left.is_dir() else left.unlink()


def write_synced(path: Path, chunks: Iterable[bytes]) -> None:
    try:
        with path.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows can't open a folder
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
