"""The metadata that has a meaning: authors and dates."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from copytrail.errors import InputError

_NOBODY = {"", "-", "?", "n/a", "na", "nan", "none", "null", "unknown", "anonymous", "anon"}
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ].*)?)?)?")
_SPELLED: tuple[str, ...] = (
    "%d.%m.%Y",
    "%d %B %Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%B %d, %Y",
    "%b %d, %Y",
    "%B %Y",
)
_SPELLED += ("%d/%m/%Y", "%m/%d/%Y")


def author_names(meta: Mapping[str, Any]) -> list[str]:
    """The known authors, from a name, names with `;` or `and` between them, or a list."""
    given = meta.get("author")
    if given is None:
        return []
    names = given if isinstance(given, list | tuple) else re.split(";| and | & ", str(given))
    return [str(name).strip() for name in names if _plain_name(name) not in _NOBODY]


def authors(meta: Mapping[str, Any]) -> frozenset[str]:
    """The same, in a form to compare."""
    return frozenset(map(_plain_name, author_names(meta)))


def _plain_name(name: object) -> str:
    """The same for "Alder, Nora" and "nora alder"."""
    family, _, given = unicodedata.normalize("NFKC", str(name)).casefold().partition(",")
    return " ".join(f"{given} {family}".split())


def parse_date(value: object) -> datetime.date | None:
    """The first day that a date can mean. `01/02/2024` could mean two, and gives `None`."""
    text = str(value).strip()
    with suppress(ValueError):
        if found := _YEAR_FIRST.fullmatch(text):
            return datetime.date(*(int(part or 1) for part in found.groups()))
    readings = set()
    for form in _SPELLED:
        with suppress(ValueError):
            readings.add(datetime.datetime.strptime(text, form).date())
    return readings.pop() if len(readings) == 1 else None


def is_later(source: Mapping[str, Any], document: Mapping[str, Any]) -> bool:
    """Surely so: nothing in 2020 is later than "2020"."""
    if not (source.get("date") and document.get("date")):
        return False
    theirs, ours = parse_date(source["date"]), parse_date(document["date"])
    parts = len(re.findall(r"\d+|[^\W\d]+", str(document["date"])))
    return bool(theirs and ours and theirs.timetuple()[:3][:parts] > ours.timetuple()[:3][:parts])


def require_date(value: object, where: str) -> datetime.date:
    date = parse_date(value)
    if date is None:
        raise InputError(f"{where}: the date {value!r} is unclear; write it as 2024-01-31")
    return date
