"""Opens whatever holds documents: a file, standard input, a ZIP, a tar file, or records."""

import io
import os
import stat
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from copytrail.errors import ReadError
from copytrail.model.details import STANDARD_INPUT, Origin
from copytrail.model.document import Document, digest_of
from copytrail.model.report import Failure
from copytrail.reading.bulk.crawls import read_wet
from copytrail.reading.bulk.dumps import is_dump, read_dump
from copytrail.reading.bulk.json_lines import (
    has_records_shape,
    looks_like_export,
    looks_like_record,
    read_records,
)
from copytrail.reading.bulk.records import DEFAULT_FIELDS, Fields, Records
from copytrail.reading.bulk.tables import has_table_shape, looks_like_table, read_csv, read_parquet
from copytrail.reading.compression import DAMAGE, decompressed, tar_members
from copytrail.reading.formats import PASSWORD, UnreadableError
from copytrail.reading.formats.extensions import CSV, JSON_LINES, RECORDS, TAR, extension
from copytrail.reading.kinds import (
    is_beside_parts,
    is_hidden,
    is_own_report,
    kind_of,
    kind_of_package,
)
from copytrail.reading.walk import pass_over_hidden, refusal
from copytrail.reading.zip_names import member_paths
from copytrail.system.files import MAX_FILE_BYTES, TOO_LARGE, cause_of, read_limited
from copytrail.system.notices import notify

MAX_ZIP_BYTES = 20_000_000_000
MAX_ZIP_MEMBERS = 500_000
# Documents shrink 3 to 20 times. Above this ratio, a ZIP of over 100 MB is built to exhaust.
_MAX_ZIP_RATIO = 200
_MAX_ZIP_DEPTH = 3
_START_BYTES = 4096


@dataclass(frozen=True, slots=True)
class Unparsed:
    id: str
    kind: str
    data: bytes
    origin: Origin
    is_named: bool = True
    """The user named it, and so takes it for a document."""
    meta: Mapping[str, Any] = field(default_factory=dict)


Item = Unparsed | Document | Failure


def unpack_file(file: Path, walked: bool, fields: Fields) -> Iterator[Item]:
    try:
        with file.open("rb") as stream:
            if stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode):
                # The shell gives every pipe the same name, which must not make them one document.
                yield from _unpack_unnamed(str(file), stream, fields)
            elif not (walked and _passes_over(str(file), stream.peek(4096))):
                yield from _Unpacker(str(file), fields, is_named=not walked).unpack(
                    str(file), stream, 0
                )
    except (NotADirectoryError, FileNotFoundError):
        yield from _inside_container(file, fields)
    except OSError as error:
        yield Failure(str(file), cause_of(error))


def unpack_stream(name: str, stream: IO[bytes]) -> Iterator[Item]:
    return _Unpacker(None, DEFAULT_FIELDS).unpack(name, stream, 0)


def _inside_container(path: Path, fields: Fields) -> Iterator[Item]:
    """A member of a ZIP or tar file, or a folder in it, can be named as its id has it."""
    holder = next(
        (p for p in path.parents if extension(p.name) in ("zip", *TAR) and p.is_file()), None
    )
    members = []
    if holder:
        try:
            with holder.open("rb") as stream:
                members = list(
                    _Unpacker(str(holder), fields, only=path).unpack(str(holder), stream, 0)
                )
        except OSError as error:
            members = [Failure(str(holder), cause_of(error))]
    yield from members or [Failure(str(path), "does not exist")]


def _passes_over(name: str, start: bytes) -> bool:
    """It is named, since anyone can begin an essay as a report begins."""
    is_report = is_own_report(start)
    if is_report:
        notify("left-out", "left out, since it is a copytrail report", name)
    return is_report


def _leave_export(name: str) -> None:
    """A backup among the documents would bring back what has since been removed."""
    remedy = "name it by itself, outside any ZIP, to restore it"
    notify("left-out", f"left out, since it is a copytrail export; {remedy}", name)


def unpack_standard_input(fields: Fields) -> Iterator[Item]:
    return _unpack_unnamed("standard input", sys.stdin.buffer, fields)


def _unpack_unnamed(name: str, stream: IO[bytes], fields: Fields) -> Iterator[Item]:
    if isinstance(stream, io.BufferedReader) and stream.peek(2).startswith(b"\x1f\x8b"):
        stream = decompressed(stream, "gz")
    try:
        first = stream.readline(MAX_FILE_BYTES + 1)
        is_record = looks_like_record(first, fields)
        if not (is_record or looks_like_table(first, fields)):
            data = first + read_limited(name, stream)
            # Records that lack the text's field must not pass for one document.
            is_record = has_records_shape(data)
            if not (is_record or has_table_shape(data)):
                # Named by content, or one day's input would replace another's in an archive.
                yield from unpack_stream(f"stdin-{digest_of(data)[:12]}", io.BytesIO(data))
                return
            first, stream = b"", io.BytesIO(data)
        read = read_records if is_record else read_csv
        yield from (record for _, record in read(name, stream, STANDARD_INPUT, fields, first))
    except ReadError as error:
        yield Failure(error.document, error.cause)
    except UnreadableError as error:
        yield Failure(name, str(error))
    except (OSError, *DAMAGE) as error:
        yield Failure(name, f"is damaged or cut short ({error})")


class _Unpacker:
    """`only` is the one member, or folder of members, that is wanted."""

    def __init__(
        self, path: str | None, fields: Fields, is_named: bool = True, only: Path | None = None
    ) -> None:
        self._path = path
        self._fields = fields
        self._is_named = is_named
        self._only = only
        self._expanded = self._members = 0
        self._uses: Counter[str] = Counter()

    def unpack(self, name: str, packed: IO[bytes], depth: int) -> Iterator[Item]:
        claimed, stream = extension(name), decompressed(packed, name.lower().rpartition(".")[2])
        is_plain = depth == 0 and stream is packed and stream.seekable()
        try:
            if claimed in CSV and not (self._fields.text_field or (self._is_named and not depth)):
                # Beside essays it is likelier a gradebook, or someone's data.
                notify(
                    "left-out", "left out, since it is a table; name it, or give --text-field", name
                )
            elif claimed in RECORDS:
                yield from self._records(name, self._read_records(name, stream, is_plain), depth)
            elif claimed in TAR:
                yield from self._tar(name, stream, None if depth else packed, depth)
            elif claimed == "zip" and is_plain:
                yield from self._zip(name, stream, depth)
            elif claimed not in ("", "xml"):
                yield from self._file(name, read_limited(name, stream), depth)
            elif is_dump(start := stream.read(_START_BYTES)):
                yield from self._dump(name, stream, start, depth)
            else:
                yield from self._file(name, start + read_limited(name, stream), depth)
        except ReadError as error:
            yield Failure(error.document, error.cause)
        except UnreadableError as error:
            yield Failure(name, str(error))
        except (OSError, *DAMAGE) as error:
            if isinstance(error, OSError) and error.errno:
                raise  # bz2 and gzip report damage without a number
            yield Failure(name, f"is damaged or cut short ({error})")

    def _file(self, name: str, data: bytes, depth: int) -> Iterator[Item]:
        kind, is_named = kind_of(name, data), self._is_named and not depth
        if kind == "zip" or (extension(name) == "zip" and data.startswith(b"PK")):
            yield from self._zip(name, io.BytesIO(data), depth)
        elif kind == "text" and looks_like_export(data):
            if is_named:
                raise UnreadableError("is a copytrail export; end its name in .jsonl to restore it")
            _leave_export(name)
        elif kind == "text" and extension(name) == "xml" and not is_named:
            notify("left-out", "left out, since it is XML of a kind that is not a document", name)
        elif not (depth and _passes_over(name, data)):
            yield Unparsed(name, kind, data, Origin(self._path, digest_of(data)), is_named)

    def _read_records(self, name: str, stream: IO[bytes], is_plain: bool) -> Records:
        claimed = extension(name)
        if claimed == "parquet":  # it is read from its end
            whole = stream if is_plain else io.BytesIO(read_limited(name, stream))
            return read_parquet(name, whole, name, self._fields)
        if claimed in CSV | JSON_LINES:
            return (read_csv if claimed in CSV else read_records)(name, stream, name, self._fields)
        return read_wet(name, stream, name)

    def _records(self, name: str, records: Records, depth: int) -> Iterator[Item]:
        for place, record in records:
            is_export = isinstance(record, Document) and record.exported_as
            if is_export and (depth or not self._is_named):
                _leave_export(name)
                return
            if isinstance(record, Document) and depth:
                inner = self._unused(name, place if record.is_unnamed else record.id)
                if self._is_wanted(inner):
                    yield replace(record, id=inner, origin=Origin(self._path))
            else:
                yield record

    def _dump(self, name: str, stream: IO[bytes], start: bytes, depth: int) -> Iterator[Item]:
        for own, kind, data, meta in read_dump(name, stream, start):
            if not depth:
                yield Unparsed(
                    own, kind, data, Origin(None, digest_of(data), records=name), False, meta
                )
            elif self._is_wanted(inner := self._unused(name, own)):
                yield Unparsed(inner, kind, data, Origin(self._path, digest_of(data)), False, meta)

    def _tar(
        self, name: str, stream: IO[bytes], file: IO[bytes] | None, depth: int
    ) -> Iterator[Item]:
        """One that is a `file` by itself may be of any size, since corpora come that way."""
        expanded = 0
        for member, content in tar_members(stream):
            expanded += member.size
            if file is None or not file.seekable():
                self._refuse_excess(member.size, 1, member.size, depth)
            else:
                _refuse_bomb(expanded - member.size, file.tell())
            parts = [part for part in member.name.split("/") if part not in ("", ".", "..")]
            inner = self._unused(name, "/".join(parts) or "(no name)")
            if not self._is_wanted(inner):
                continue
            if content is None:
                notify("left-out", "left out, since it is a link or a device", inner)
            elif self._is_hidden(inner, parts):
                pass_over_hidden(inner, content.read(_START_BYTES))
            elif (refused := _refusal(inner, member.size)) is not None:
                yield from refused
            else:
                yield from self.unpack(inner, content, depth + 1)

    def _zip(self, name: str, stream: IO[bytes], depth: int) -> Iterator[Item]:
        archive = zipfile.ZipFile(stream)
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        expanded = sum(member.file_size for member in members)
        self._refuse_excess(expanded, len(members), stream.seek(0, io.SEEK_END), depth)
        # A folder's entry has no content.
        members = [m for m in members if m.file_size or not m.orig_filename.endswith(("/", "\\"))]
        if not members:
            raise UnreadableError("holds no documents")
        stream.seek(archive.start_dir)
        if stream.read().count(b"PK\1\2") > len(archive.infolist()):
            yield Failure(name, "has a damaged list of members, and some of them cannot be reached")
        if (kind := kind_of_package(set(archive.namelist()))) != "zip":
            # An office file that was renamed, perhaps with other documents packed beside its parts.
            stream.seek(0)
            data = read_limited(name, stream)
            yield Unparsed(name, kind, data, Origin(self._path, digest_of(data)))
            members = [member for member in members if is_beside_parts(member.filename)]
        for member, parts in zip(members, member_paths(members), strict=True):
            inner = self._unused(name, "/".join(parts) or "(no name)")
            if self._is_wanted(inner):
                try:
                    if self._is_hidden(inner, parts):
                        is_locked = member.flag_bits & 1
                        pass_over_hidden(
                            inner, b"" if is_locked else archive.open(member).read(4096)
                        )
                    else:
                        yield from self._member(inner, archive, member, depth)
                except (OSError, *DAMAGE) as error:
                    yield Failure(inner, f"cannot be unpacked ({error})")

    def _member(
        self, name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, depth: int
    ) -> Iterator[Item]:
        if (refused := _refusal(name, member.file_size)) is not None:
            yield from refused
        elif member.flag_bits & 1:
            yield Failure(name, PASSWORD)
        else:
            yield from self.unpack(name, archive.open(member), depth + 1)

    def _is_hidden(self, name: str, parts: list[str]) -> bool:
        is_named = self._only is not None and self._only.is_relative_to(name)
        return any(map(is_hidden, parts)) and not is_named

    def _is_wanted(self, name: str) -> bool:
        only = self._only
        return only is None or only.is_relative_to(name) or Path(name).is_relative_to(only)

    def _unused(self, container: str, inner: str) -> str:
        """A ZIP can hold one name twice, and no member may take another's id."""
        name = f"{container}/{inner}"
        self._uses[name] += 1
        return (
            name
            if self._uses[name] == 1
            else self._unused(container, f"({self._uses[name]})/{inner}")
        )

    def _refuse_excess(self, expanded: int, members: int, size: int, depth: int) -> None:
        """By the sizes that a ZIP declares, beyond which `zipfile` does not read."""
        self._expanded += expanded
        self._members += members
        if depth >= _MAX_ZIP_DEPTH:
            raise UnreadableError(
                f"is a ZIP or tar file inside {depth} others, which is over the limit"
            )
        if self._expanded > MAX_ZIP_BYTES or self._members > MAX_ZIP_MEMBERS:
            limit = f"{MAX_ZIP_BYTES // 10**9} GB or {MAX_ZIP_MEMBERS:,} files"
            raise UnreadableError(f"expands to over the limit of {limit}; unpack it first")
        _refuse_bomb(expanded, size)


def _refuse_bomb(expanded: int, size: int) -> None:
    if expanded > max(100_000_000, _MAX_ZIP_RATIO * size):
        raise UnreadableError(f"expands to over the limit of {_MAX_ZIP_RATIO} times its size")


def _refusal(member: str, size: int) -> list[Failure] | None:
    refused = refusal(member)
    if refused is None and size > MAX_FILE_BYTES and extension(member) not in {"xml", *RECORDS}:
        return [Failure(member, TOO_LARGE)]
    return refused
