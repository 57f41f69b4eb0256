"""Compressed streams, and the members of a tar file."""

import bz2
import gzip
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any, Self, cast

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DAMAGE = (
    *(zipfile.BadZipFile, gzip.BadGzipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(zstd.ZstdError, EOFError, NotImplementedError, ValueError),
)
# Large corpora are packed with `zstd --long=31`.
_LONG_WINDOW = {zstd.DecompressionParameter.window_log_max: 31}


def decompressed(stream: IO[bytes], suffix: str) -> IO[bytes]:
    opened: Any
    match suffix:
        case "gz" | "tgz":
            opened = gzip.GzipFile(fileobj=stream)
        case "bz2" | "tbz2":
            opened = bz2.BZ2File(stream)
        case "xz" | "txz":
            opened = lzma.LZMAFile(stream)  # noqa: SIM115 (its stream's owner closes it)
        case "zst" | "zstd":
            opened = zstd.ZstdFile(stream, options=cast("Any", _LONG_WINDOW))
        case _:
            opened = stream
    return cast("IO[bytes]", opened)


class _Strict(tarfile.TarInfo):
    """`tarfile` takes a damaged or missing header for the end, and would lose the rest quietly."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        try:
            return super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            if buf == bytes(tarfile.BLOCKSIZE):
                raise
            raise tarfile.ReadError(str(error)) from None


def tar_members(stream: IO[bytes]) -> Iterator[tuple[tarfile.TarInfo, IO[bytes] | None]]:
    """All but the folders, in the file's order. A link or a device has no content."""
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_Strict, errors="replace") as tar:
        while member := tar.next():
            if not member.isdir():
                yield member, tar.extractfile(member) if member.isfile() else None
            cast("Any", tar).members.clear()  # or memory grows with their number
