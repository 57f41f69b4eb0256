"""The sources that the user leaves out, by name or by date."""

import datetime
import os
from collections.abc import Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from copytrail.model.meta import parse_date
from copytrail.model.report import LeftOutReason


class Exclusion:
    def __init__(self, patterns: tuple[str, ...] = (), before: datetime.date | None = None) -> None:
        self.patterns = patterns
        self.before = before
        self._working_folder: list[str] = []
        if patterns:
            with suppress(OSError):
                self._working_folder = _parts(str(Path.cwd()))

    def reason(self, source_id: str, meta: Mapping[str, Any]) -> LeftOutReason | None:
        if any(self._fits(source_id, pattern) for pattern in self.patterns):
            return "excluded"
        date = parse_date(meta.get("date")) if self.before else None
        return "later" if self.before and date and date > self.before else None

    def _fits(self, source_id: str, pattern: str) -> bool:
        """A pattern may be the whole id, its end, or one of its folders.

        The working folder and those above it hold everything, so their names tell no sources apart.
        Only a pattern that is a path can reach into them.
        """
        parts, wanted = _parts(source_id), _parts(pattern.removeprefix("./"))
        if os.path.isabs(source_id) and not os.path.isabs(pattern):  # noqa: PTH117
            shared = len(os.path.commonprefix([parts, self._working_folder]))  # noqa: RUF071
            named_folders = len([part for part in wanted[:-1] if part.strip("*")])
            parts = parts[max(0, shared - named_folders) :]
        name, pattern = f"/{'/'.join(parts)}/", "/".join(wanted)
        return f"/{pattern}/" in name or fnmatchcase(f"/{name}", f"*/{pattern}/*")


def _parts(path: str) -> list[str]:
    return path.replace(os.sep, "/").strip("/").split("/")
