"""The metadata that has a meaning: authors and dates."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from copytrail.errors import InputError

_NOBODY = {"", "-", "?", "n/a", "na", "nan", "none", "null", "unknown", "anonymous", "anon"}
_ID_COLUMN = re.compile(
    r"(?:student|author|user|person|participant|candidate|learner|matric\w*|sis|login)+"
    r"(?:id|no|nr|number|nummer)|idnumber|orcid|e?mail(?:address)?|username|login"
)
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
    return [str(name).strip() for name in names if _plain_name(str(name)) not in _NOBODY]


def authors(meta: Mapping[str, Any]) -> frozenset[str]:
    """The same, in a form to compare."""
    return frozenset(map(_plain_name, author_names(meta)))


def _person_ids(meta: Mapping[str, Any]) -> dict[str, str]:
    """By their columns. A plain `id` is none, since it often numbers the rows."""
    stated = {
        column: str(value).strip().casefold().removesuffix(".0")
        for key, value in meta.items()
        if _ID_COLUMN.fullmatch(column := re.sub(r"[\W_]", "", str(key).casefold()))
    }
    ids = {column: value for column, value in sorted(stated.items()) if value not in _NOBODY}
    return ids if ids and len(author_names(meta)) == 1 else {}


def person_id(meta: Mapping[str, Any]) -> str:
    """What tells a sole author from a namesake, such as a student's number."""
    return next(iter(_person_ids(meta).values()), "")


def people(meta: Mapping[str, Any]) -> frozenset[tuple[str, str]]:
    """Each author's name and id, in a form to compare."""
    names = authors(meta)
    number = person_id(meta) if names else ""
    return frozenset((name, number) for name in names)


def share_an_author(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> bool:
    """A name is enough, unless both state an id of one kind and those differ."""
    if not (ours and theirs and authors(ours) & authors(theirs)):
        return False
    x, y = _person_ids(ours), _person_ids(theirs)
    # A spreadsheet drops leading zeros.
    agree = [x[column].lstrip("0") == y[column].lstrip("0") for column in x.keys() & y.keys()]
    return any(agree) or not agree


def have_other_authors(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> bool:
    """Both say who wrote them, and it is not the same person."""
    return bool(authors(ours) and authors(theirs)) and not share_an_author(ours, theirs)


@lru_cache(10_000)
def _plain_name(name: str) -> str:
    """The same for "Alder, Nora" and "nora alder"."""
    family, _, given = unicodedata.normalize("NFKC", name).casefold().partition(",")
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
