"""Shares, counts and user text in a form fit to show."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence

from copytrail.model.report import Finding, Passage, Report, SentencePair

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


def page_label(pages: Sequence[int]) -> str:
    return f"page {pages[0]}" if len(pages) == 1 else f"pages {pages[0]}-{pages[-1]}"


def passage_facts(passage: Passage) -> str:
    facts = [passage.kind, counted(passage.words, "word"), f"{percent(passage.score)} matching"]
    if passage.kind == "same-meaning":
        facts = ["same meaning", facts[1], "as judged by a model"]
    return ", ".join([*facts, "quoted"] if passage.quoted else facts).capitalize()


def common_label(finding: Finding) -> str:
    """Nothing for a finding that has an origin."""
    holders = f"{finding.holders:,} others have it"
    return f"Common wording: {holders}, and its origin was not found." if finding.common else ""


def sentence_facts(pair: SentencePair) -> str:
    return ", ".join(
        f"{n} {score:.2f}{'*' if n in pair.reached else ''}" for n, score in pair.scores.items()
    )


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
    "topic": "with only a subject in common",
    "explained": "that better sources explain",
}
_ASIDE = {
    "stock": "stock wording",
    "front-matter": "front matter",
    "hidden": "hidden text",
    "prompt": "the class's prompt",
}


def flag_label(kind: str) -> str:
    return _FLAGS.get(kind, kind)


def reason_label(reason: str) -> str:
    return _ASIDE.get(reason, reason)


def shares(report: Report) -> list[str]:
    """What the similarity is made of."""
    if not report.similarity:
        return []
    parts = [f"{percent(report.identical)} word for word"]
    if report.by_meaning:
        parts.append(f"{percent(report.by_meaning)} by meaning alone")
    if report.quoted:
        parts += [
            f"{percent(report.similarity - report.quoted)} unquoted",
            f"{percent(report.quoted)} quoted",
        ]
    if report.from_readings:
        parts.append(f"{percent(report.from_readings)} from the readings")
    if report.common:
        parts.append(f"{percent(report.common)} common wording")
    if report.same_author:
        parts.append(f"{percent(report.same_author)} only in the author's own work")
    return parts


def folded(report: Report) -> set[int]:
    """The places of the sources that have nothing to add."""
    credited = {finding.source_index for finding in report.findings}
    return {
        number
        for number, source in enumerate(report.sources)
        if source.passages and not (number in credited or source.similar or source.sentences)
    }


def cautions(report: Report, examples: bool = True) -> list[tuple[str, str]]:
    """What needs a person's attention, each with its heading."""
    lines = []
    for kind, count in Counter(flag.kind for flag in report.flags).items():
        first = next(flag for flag in report.flags if flag.kind == kind)
        example = textwrap.shorten(report.text[first.start : first.end], 50, placeholder="...")
        shown = f' "{example}"' if examples else ""
        where = f"{counted(count, 'place')}, first{shown} at {first.start}"
        lines.append(("Flag", f"{flag_label(kind)} ({where})"))
    return lines + [("Note", note) for note in report.notes]


def omissions(report: Report) -> list[tuple[str, str]]:
    """What was set aside or left out. It names no source."""
    lines = []
    characters: Counter[str] = Counter()
    for item in report.set_aside:
        characters[item.reason] += item.end - item.start
    if characters:
        sizes = (
            f"{reason_label(reason)} ({counted(size, 'character')})"
            for reason, size in characters.items()
        )
        lines.append(("Set aside", ", ".join(sizes)))
    for reason in dict.fromkeys(item.reason for item in report.left_out):
        left = [item for item in report.left_out if item.reason == reason]
        passages, words = (sum(getattr(item, n) for item in left) for n in ("passages", "words"))
        why = _LEFT_OUT.get(reason) or f"in {reason_label(reason)}"
        size = counted(words, "word") + (f" over {len(left):,} sources" if left[1:] else "")
        lines.append(("Left out", f"{counted(passages, 'passage')} {why} ({size})"))
    return lines


def caveats(report: Report, examples: bool = True) -> list[tuple[str, str]]:
    return cautions(report, examples) + omissions(report)
