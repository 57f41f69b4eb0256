"""What documents and sources are called."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any, NamedTuple

from copytrail.courses.names import submission
from copytrail.model.meta import author_names
from copytrail.model.report import Report, Source
from copytrail.model.scan import Scan

_MOST_AUTHORS = 4
_LONGEST_TITLE = 300
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\<>\"][^\s<>\"]*", re.IGNORECASE)
_DOI = re.compile(r"(?:doi:\s*)?(10\.\d{4,9}/[^\s<>\"]+)", re.IGNORECASE)
# Beside a title, such an id tells a reader nothing.
_SERIAL = re.compile(r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")


class Citation(NamedTuple):
    """A source as a reader is shown it."""

    name: str
    details: str = ""
    link: str = ""
    tags: tuple[str, ...] = ()


def near_name(document_id: str) -> str:
    """A path relative to the working folder if it lies inside, and otherwise as it is."""
    try:
        return document_id.removeprefix(f"{Path.cwd()}{os.sep}")
    except OSError:
        return document_id


def short_names(ids: Iterable[str], least: int | None = None) -> dict[str, str]:
    """For each absolute path, its last `least` parts, or as many as tell it from the others.

    By default the folder is included unless all share it, since it often names the author.
    """
    names = {name: name for name in ids}
    paths = {name: (PurePath if name.startswith("/") else PureWindowsPath)(name) for name in names}
    parts = {name: path.parts[1:] for name, path in paths.items() if path.is_absolute()}
    unsettled = list(parts)
    least = least or (2 if len({own[:-1] for own in parts.values()}) > 1 else 1)
    while unsettled:
        names.update({name: "/".join(parts[name][-least:]) for name in unsettled})
        uses = Counter(names.values())
        unsettled = [n for n in unsettled if uses[names[n]] > 1 and least < len(parts[n])]
        least += 1
    return names


def _student(document_id: str) -> str:
    """Only these sites spell a name as a person would."""
    found = submission(document_id)
    return found.name if found and found.site in ("Moodle", "Brightspace") else ""


def source_names(ids: Iterable[str]) -> dict[str, str]:
    """As short as can be, and with a student's name in place of a course site's."""
    names = short_names(ids, least=1)
    people = {name: f"{own}: {file_name(name)}" for name in names if (own := _student(name))}
    uses = Counter(people.values())
    return names | {name: shown for name, shown in people.items() if uses[shown] == 1}


def file_name(document_id: str) -> str:
    """Without its folders, and without what a course site has put before it."""
    if found := submission(document_id):
        return found.file.rpartition("/")[2] or "typed answer"
    return short_names([document_id], least=1)[document_id]


def names_in(scan: Scan) -> dict[str, str]:
    """By id, and for a row without an author by its id too. People come before files."""
    archived = (source.id for report in scan.reports for source in report.sources)
    clustered = (source for cluster in scan.clusters for source in cluster.sources)
    holders = (name for report in scan.reports for f in report.findings for name in f.also_in)
    unread = (failure.document for row in scan.authors for failure in row.unread)
    names = short_names(
        [
            *scan.documents,
            *archived,
            *holders,
            *clustered,
            *unread,
            *(f.document for f in scan.failed),
        ]
    )
    members = {*scan.documents, *(failure.document for failure in scan.failed)}
    names |= {name: short for name, short in source_names(names).items() if name not in members}
    for report in scan.reports:
        names |= {source.id: title for source in report.sources if (title := title_of(source.meta))}
    people: dict[str, str] = {}
    for row in scan.authors:
        own = [*row.documents, *(failure.document for failure in row.unread)]
        if row.author not in own:
            people |= {
                name: row.author if len(own) == 1 else f"{row.author}: {file_name(name)}"
                for name in own
            }
    uses = Counter(people.values())
    return names | {name: shown for name, shown in people.items() if uses[shown] == 1}


def _field(meta: Mapping[str, Any], *keys: str) -> str:
    found = {str(key).lower(): value for key, value in meta.items()}
    return next((" ".join(str(found[key]).split()) for key in keys if found.get(key)), "")


def title_of(meta: Mapping[str, Any]) -> str:
    return _field(meta, "title")[:_LONGEST_TITLE] if meta else ""


def byline(meta: Mapping[str, Any]) -> str:
    names = author_names(meta)
    return "; ".join(names[:_MOST_AUTHORS]) + (" and others" if names[_MOST_AUTHORS:] else "")


def _link(source: Source) -> str:
    if doi := _DOI.fullmatch(_field(source.meta, "doi")):
        return f"https://doi.org/{doi[1]}"
    given = (*(_field(source.meta, key) for key in ("url", "link", "doi")), source.id)
    return next((address for address in given if _WEB_ADDRESS.fullmatch(address)), "")


def citations(
    report: Report, anonymise: bool = False, names: Mapping[str, str] | None = None
) -> list[Citation]:
    """For each of its sources. `names` take the place of their files' names."""
    ids = [report.document, *(source.id for source in report.sources)]
    names = names or source_names(ids)
    credited = {finding.source_index for finding in report.findings}
    only_common = credited - {own.source_index for own in report.findings if not own.common}
    found = []
    for number, source in enumerate(report.sources, 1):
        tags = [f"earlier version {source.earlier_version}"] if source.earlier_version else []
        tags += ["reading"] if source.reading else []
        tags += ["common wording"] if source.common or number - 1 in only_common else []
        tags += ["same author"] if source.same_author else []
        tags += ["later than this document"] if source.later else []
        if anonymise:
            found.append(Citation(f"Source {number}", tags=tuple(tags)))
            continue
        title, name = title_of(source.meta), names[source.id]
        details = byline(source.meta), _field(source.meta, "date"), _SERIAL.sub("", name)
        shown = (part for part in details if part and not (title or name).startswith(part))
        found.append(Citation(title or name, ", ".join(shown), _link(source), tuple(tags)))
    return found


def particulars(report: Report, anonymise: bool) -> list[tuple[str, str]]:
    """What a record of the check must state."""
    searched = f"{report.searched:,} document{'' if report.searched == 1 else 's'}"
    places = "" if anonymise else ", ".join(report.searched_in[:5])
    lines = [
        ("File", _SERIAL.sub("", file_name(report.document)) if title_of(report.meta) else ""),
        ("Author", byline(report.meta) or _student(report.document)),
        ("Dated", _field(report.meta, "date")),
        ("Checked", report.checked),
        ("Searched", f"{searched} ({places})" if places else searched),
    ]
    return [line for line in lines if line[1]]
