"""Names, shares and user text in a form fit to show."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PurePath

# Control codes, overrides of writing direction, and the stand-ins for bytes of a file name.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BLANKS = re.compile(r"\s+")


def printable(text: str) -> str:
    """Spells out whatever a terminal would obey. Line feeds and tabs stay."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return printable(_BLANKS.sub(" ", text))


def percent(share: float) -> str:
    """Never rounds a little to nothing, or nearly all to all."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def near_name(document_id: str) -> str:
    """A path relative to the working folder if it lies inside, and otherwise as it is."""
    try:
        return document_id.removeprefix(f"{Path.cwd()}{os.sep}")
    except OSError:
        return document_id


def short_names(ids: Iterable[str], least: int = 2) -> dict[str, str]:
    """For each absolute path, its last `least` parts, or as many as tell it from the others."""
    names = {name: name for name in ids}
    parts = {name: PurePath(name).parts[1:] for name in names if PurePath(name).is_absolute()}
    unsettled = list(parts)
    while unsettled:
        names.update({name: "/".join(parts[name][-least:]) for name in unsettled})
        uses = Counter(names.values())
        unsettled = [n for n in unsettled if uses[names[n]] > 1 and least < len(parts[n])]
        least += 1
    return names
