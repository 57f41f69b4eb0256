"""Opens whatever holds documents: a file, standard input, a ZIP, or JSON Lines."""

import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from copytrail.document import Document, digest_of
from copytrail.errors import ReadError
from copytrail.reading.files import MAX_FILE_BYTES, TOO_LARGE, cause_of, read_limited
from copytrail.reading.formats import PASSWORD, UnreadableError
from copytrail.reading.kinds import RECORDS, extension, is_clutter, is_own_report, kind_of
from copytrail.reading.records import looks_like_record, read_records
from copytrail.reading.skipped import collected, warn_skipped
from copytrail.reading.walk import refusal
from copytrail.report import Failure

MAX_ZIP_BYTES = 20_000_000_000
MAX_ZIP_MEMBERS = 500_000
# Documents shrink 3 to 20 times. Above this ratio, a ZIP of over 100 MB is built to exhaust.
_MAX_ZIP_RATIO = 200
_MAX_ZIP_DEPTH = 3
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    NotImplementedError,
    ValueError,
)


@dataclass(frozen=True, slots=True)
class Unparsed:
    id: str
    path: str | None
    kind: str
    data: bytes
    file_digest: str


Item = Unparsed | Document | Failure


def unpack_file(file: Path, walked: bool) -> Iterator[Item]:
    try:
        with file.open("rb") as stream:
            if not (walked and _passes_over(str(file), stream.peek(4096))):
                items = _Unpacker(str(file)).unpack(str(file), stream, 0)
                yield from _unless_export(str(file), items) if walked else items
    except NotADirectoryError:
        yield from _inside_zip(file)
    except OSError as error:
        yield Failure(str(file), cause_of(error))


def _inside_zip(path: Path) -> Iterator[Item]:
    """A ZIP's member, or a folder in it, can be named as its id has it."""
    holder = next((p for p in path.parents if extension(p.name) == "zip" and p.is_file()), None)
    with collected():
        members = [
            item
            for item in (unpack_file(holder, False) if holder else ())
            if Path(item.document if isinstance(item, Failure) else item.id).is_relative_to(path)
        ]
    yield from members or [Failure(str(path), "does not exist")]


def _passes_over(name: str, start: bytes) -> bool:
    """It is named, since anyone can begin an essay as a report begins."""
    is_report = is_own_report(start)
    if is_report:
        warn_skipped(name, "left out, since it is a copytrail report")
    return is_report


def _unless_export(name: str, items: Iterator[Item]) -> Iterator[Item]:
    """A backup among the documents would bring back what has since been removed."""
    for item in items:
        if isinstance(item, Document) and item.exported_as:
            warn_skipped(name, "left out, since it is a copytrail export; name it to restore it")
            return
        yield item


def unpack_standard_input() -> Iterator[Item]:
    stream: IO[bytes] = sys.stdin.buffer
    if isinstance(stream, io.BufferedReader) and stream.peek(2).startswith(b"\x1f\x8b"):
        stream = gzip.GzipFile(fileobj=stream)  # type: ignore[assignment]
    try:
        first = stream.readline(MAX_FILE_BYTES + 1)
        if looks_like_record(first):
            yield from read_records("standard input", stream, first)
            return
        data = first + read_limited("standard input", stream)
        # Named by content, or one day's input would replace another's in an archive.
        yield from _Unpacker(None).unpack(f"stdin-{digest_of(data)[:12]}", io.BytesIO(data), 0)
    except ReadError as error:
        yield Failure(error.document, error.cause)
    except (OSError, *_DAMAGE) as error:
        yield Failure("standard input", f"is damaged or cut short ({error})")


class _Unpacker:
    def __init__(self, path: str | None) -> None:
        self._path = path
        self._expanded = self._members = 0

    def unpack(self, name: str, stream: IO[bytes], depth: int) -> Iterator[Item]:
        try:
            if name.lower().endswith(".gz"):
                stream = gzip.GzipFile(fileobj=stream)  # type: ignore[assignment]
            if extension(name) in RECORDS:
                yield from read_records(name, stream)
            elif depth == 0 and name.lower().endswith(".zip") and stream.seekable():
                yield from self._zip(name, stream, depth)
            else:
                data = read_limited(name, stream)
                kind = kind_of(name, data)
                if kind == "zip":
                    yield from self._zip(name, io.BytesIO(data), depth)
                elif kind == "text" and looks_like_record(io.BytesIO(data).readline()):
                    yield from read_records(name, io.BytesIO(data))
                elif not (depth and _passes_over(name, data)):
                    yield Unparsed(name, self._path, kind, data, digest_of(data))
        except ReadError as error:
            yield Failure(error.document, error.cause)
        except UnreadableError as error:
            yield Failure(name, str(error))
        except (gzip.BadGzipFile, *_DAMAGE) as error:
            yield Failure(name, f"is damaged or cut short ({error})")

    def _zip(self, name: str, stream: IO[bytes], depth: int) -> Iterator[Item]:
        archive = zipfile.ZipFile(stream)
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        self._refuse_excess(members, stream.seek(0, io.SEEK_END), depth)
        uses: Counter[str] = Counter()
        for member in members:
            parts = [
                part for part in _member_name(member).split("/") if part not in ("", ".", "..")
            ]
            if member.is_dir() or not parts or any(map(is_clutter, parts)):
                continue
            inner = "/".join(parts)
            uses[inner] += 1
            # A ZIP can hold one name twice.
            inner = f"{name}/{inner}" if uses[inner] == 1 else f"{name}/({uses[inner]})/{inner}"
            if (refused := refusal(inner)) is not None:
                yield from refused
            elif member.flag_bits & 1:
                yield Failure(inner, PASSWORD)
            elif member.file_size > MAX_FILE_BYTES and extension(inner) not in RECORDS:
                yield Failure(inner, TOO_LARGE)
            else:
                try:
                    yield from self.unpack(inner, archive.open(member), depth + 1)
                except (OSError, *_DAMAGE) as error:
                    yield Failure(inner, f"cannot be unpacked ({error})")
        if not uses:
            raise UnreadableError("holds no documents")

    def _refuse_excess(self, members: list[zipfile.ZipInfo], size: int, depth: int) -> None:
        """By the sizes that a ZIP declares, beyond which `zipfile` does not read."""
        expanded = sum(member.file_size for member in members)
        self._expanded += expanded
        self._members += len(members)
        if depth >= _MAX_ZIP_DEPTH:
            raise UnreadableError(f"is a ZIP inside {depth} others, which is over the limit")
        if self._expanded > MAX_ZIP_BYTES or self._members > MAX_ZIP_MEMBERS:
            limit = f"{MAX_ZIP_BYTES // 10**9} GB or {MAX_ZIP_MEMBERS:,} files"
            raise UnreadableError(f"expands to over the limit of {limit}; unpack it first")
        if expanded > max(100_000_000, _MAX_ZIP_RATIO * size):
            raise UnreadableError(f"expands to over the limit of {_MAX_ZIP_RATIO} times its size")


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and old Windows tools write backslashes."""
    name = member.filename.replace("\\", "/")
    try:
        return name if member.flag_bits & 0x800 else name.encode("cp437").decode()
    except UnicodeError:
        return name
