"""Documents that are ZIP packages."""

import io
import posixpath
import zipfile
from urllib.parse import unquote

from copytrail.reading.formats import MAX_EXPANDED_BYTES, UnreadableError


def open_package(data: bytes) -> zipfile.ZipFile:
    try:
        package = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile as error:
        raise UnreadableError("is damaged, perhaps cut short") from error
    if sum(member.file_size for member in package.infolist()) > MAX_EXPANDED_BYTES:
        raise UnreadableError(f"expands to over the limit of {MAX_EXPANDED_BYTES // 10**6:,} MB")
    return package


def resolve(folder: str, reference: str) -> str:
    """The member that a link in that folder points to."""
    return posixpath.normpath(posixpath.join(folder, unquote(reference))).lstrip("/")
