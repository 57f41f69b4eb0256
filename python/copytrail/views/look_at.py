"""What a class's table says of an author."""

from collections.abc import Iterator, Mapping

from copytrail.model.scan import AuthorRow
from copytrail.model.score import prompt_note
from copytrail.views.labels import flag_label, percent
from copytrail.views.names import file_name

SHARE_COLUMNS = {
    "Similar": "similarity",
    "From others": "from_others",
    "From readings": "from_readings",
    "Common": "common",
    "Quoted": "quoted",
    "Set aside": "set_aside",
}
# Less, in words, is a phrase or two. Writers are meant to use the readings, so those take more.
_NOTABLE, _NOTABLE_FROM_READINGS = 30, 80
_DILUTED = 0.1


def to_look_at(
    row: AuthorRow,
    names: Mapping[str, str] | None = None,
    *,
    anonymise: bool = False,
    prompt: bool = False,
) -> list[str]:
    """Why the row deserves a look. `prompt` adds the note that nearly every row has."""
    lines = [
        "a file was not read" if anonymise else f"not read: {file_name(f.document)} ({f.error})"
        for f in row.unread
    ]
    lines += [*_on_shares(row, names or {}), *(f"flag: {flag_label(kind)}" for kind in row.flags)]
    routine = "" if prompt else prompt_note(row.prompt_words)
    lines += [note for note in dict.fromkeys(row.notes) if note != routine]
    return lines + ([] if row.documents or row.unread else ["no file"])


def _on_shares(row: AuthorRow, names: Mapping[str, str]) -> Iterator[str]:
    def is_notable(share: float | None, least: int = _NOTABLE) -> bool:
        return (share or 0) * row.words >= min(least, row.words / 2) > 0

    others = (row.from_others or 0) - (row.same_author or 0)
    name = names.get(row.top_other or "")
    says_more = name or round(others - (row.similarity or 0), 6)
    if says_more and is_notable(others) and is_notable(row.unquoted_outside_readings):
        whose = f", most with {name}" if name else ""
        yield f"{percent(others)} is shared with others{whose}"
    if is_notable(row.common) and is_notable(row.unquoted_outside_readings):
        yield f"{percent(row.common or 0)} is wording that several others have too"
    if is_notable(row.unquoted_from_readings, _NOTABLE_FROM_READINGS):
        yield f"{percent(row.unquoted_from_readings)} is from the readings without quotation marks"
    if is_notable(row.same_author):
        yield f"{percent(row.same_author or 0)} is in the author's other work"
    if row.by_meaning:
        yield f"{percent(row.by_meaning)} is by meaning alone"
    if (row.highest or 0) > (row.similarity or 0) + _DILUTED:
        yield f"one file is {percent(row.highest or 0)} similar"
