"""Writes each author's page into a folder."""

import re
import unicodedata
from pathlib import Path

from copytrail.errors import InputError
from copytrail.model.scan import Scan
from copytrail.system.paths import resolved
from copytrail.system.saving import require_writable, save_text
from copytrail.views.names import short_names

_UNFIT = re.compile(r"[^\w ().,'+@\u0300-\u036f\u0900-\u0eff-]+")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_LONGEST_BYTES = 200


def require_folder(given: str) -> Path:
    folder = resolved(given)
    if (folder.exists() and not folder.is_dir()) or not folder.parent.is_dir():
        raise InputError(f"{folder} cannot be a folder for the pages; name another")
    return folder


def save_author_pages(scan: Scan, given: str) -> int:
    folder = require_folder(given)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}") from error
    files = {author: folder / name for author, name in _file_names(scan).items()}
    for file in files.values():
        require_writable(file, "page")
    for row, page in scan.author_pages():
        save_text(files[row.author], "page", [page])
    return len(files)


def _file_names(scan: Scan) -> dict[str, str]:
    """Distinct on any system, and the same whatever the scores are."""
    names, taken = {}, set[str]()
    for author, short in short_names(sorted(row.author for row in scan.authors), least=1).items():
        stem = _UNFIT.sub("_", unicodedata.normalize("NFC", short)).strip(" .")
        stem = stem.encode()[:_LONGEST_BYTES].decode(errors="ignore")
        stem = name = f"_{stem}" if not stem or _DEVICE.fullmatch(stem) else stem
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem} ({number})"
        taken.add(name.casefold())
        names[author] = f"{name}.html"
    return names
