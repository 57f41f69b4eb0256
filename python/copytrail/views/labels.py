"""Names, shares and user text in a form fit to show."""

import os
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath, PureWindowsPath

from copytrail.model.report import Passage, Report, SentencePair, Source

# Control codes, overrides of writing direction, and the stand-ins for bytes of a file name.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")
_BLANKS = re.compile(r"\s+")


def printable(text: str) -> str:
    """Spells out whatever a terminal would obey. Line feeds and tabs stay."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def for_page(text: str) -> str:
    """A browser obeys no control code, but can't hold some of them. Direction marks stay."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def one_line(text: str) -> str:
    return printable(_BLANKS.sub(" ", text))


def percent(share: float) -> str:
    """Never rounds a little to nothing, or nearly all to all."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}{'es' if noun.endswith('ch') else 's'}"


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


def page_label(pages: Sequence[int]) -> str:
    return f"page {pages[0]}" if len(pages) == 1 else f"pages {pages[0]}-{pages[-1]}"


def passage_facts(passage: Passage) -> str:
    facts = [passage.kind, counted(passage.words, "word"), f"{percent(passage.score)} matching"]
    return ", ".join([*facts, "quoted"] if passage.quoted else facts).capitalize()


def sentence_facts(pair: SentencePair) -> str:
    return ", ".join(
        f"{n} {score:.2f}{'*' if n in pair.reached else ''}" for n, score in pair.scores.items()
    )


def source_labels(source: Source) -> list[str]:
    found = [f"earlier version {source.earlier_version}"] if source.earlier_version else []
    return [*found, "same author"] if source.same_author else found


_FLAGS = {
    "lookalike-letters": "look-alike letters from another script",
    "invisible-characters": "invisible characters inside words",
    "full-width-letters": "full-width letters",
    "hidden-text": "hidden, white or tiny text",
}
_LEFT_OUT = {
    "short": "too short",
    "excluded": "from excluded sources",
    "later": "from later sources",
}


def flag_label(kind: str) -> str:
    return _FLAGS.get(kind, kind)


def cautions(report: Report) -> list[tuple[str, str]]:
    """The caveats that a list of many documents has room for."""
    return caveats(replace(report, set_aside=()))


def caveats(report: Report, examples: bool = True) -> list[tuple[str, str]]:
    """What was flagged, set aside, left out or noted, each with its heading. It names no source."""
    lines = []
    for kind, count in Counter(flag.kind for flag in report.flags).items():
        first = next(flag for flag in report.flags if flag.kind == kind)
        example = textwrap.shorten(report.text[first.start : first.end], 50, placeholder="...")
        shown = f' "{example}"' if examples else ""
        where = f"{counted(count, 'place')}, first{shown} at {first.start}"
        lines.append(("Flag", f"{flag_label(kind)} ({where})"))
    characters: Counter[str] = Counter()
    for item in report.set_aside:
        characters[item.reason] += item.end - item.start
    if characters:
        sizes = (f"{reason} ({counted(size, 'character')})" for reason, size in characters.items())
        lines.append(("Set aside", ", ".join(sizes)))
    for reason, label in _LEFT_OUT.items():
        if left := [item for item in report.left_out if item.reason == reason]:
            passages, words = (
                sum(getattr(item, n) for item in left) for n in ("passages", "words")
            )
            lines.append(
                ("Left out", f"{counted(passages, 'passage')} {label} ({counted(words, 'word')})")
            )
    return lines + [("Note", note) for note in report.notes]
