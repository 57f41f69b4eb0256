"""Tells the entries of a reference list from prose."""

import re
from collections.abc import Iterator

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")

_MARKER = re.compile(
    r"\s*(?:\[[^\]]{1,25}\]|\(?\d{1,3}[.)]\s|[-*•]\s|\\bibitem(?:\[.*?\])?\{.*?\})\s*"
)
_DATED = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|n\.\s?d\.|in press|forthcoming|://|www\.|doi")
_AUTHORS_END = re.compile(r"(?<=\w\w)\.(?:\s|$)|[(（“‘\"«:．]|\b(?:1[5-9]|20)\d\d[a-z]?[.;]")
_INITIALLED = re.compile(
    r"(?:\w\.[\s~-]*)+\w[\w'’-]+(?:,|\.| and)|[\w'’ -]{2,30},? [A-ZА-Я]{1,2}(?:[.,]| and | et al)"
)
_PARTICLES = {"and", "et", "al", "van", "von", "de", "der", "del", "da", "of", "for", "the", "eds"}
_PUBLISHING = re.compile(
    r"\b(?:Proc|Proceedings|Journal|Press|Conference|University|Publish\w+|Retrieved|Accessed|arXiv"
    r"|pp|pages|[Vv]ol|thesis|doi|eds?)\b|://|\d[–-]\s*\d|\d\s?\(\d+\)|\[[JMCD]\]"
    r"|\(\d{4}\) \d+ [A-Z]|\b(?:Verlag|Hrsg|Éditions|Editorial|NXB|Nxb|[Tt]ạp chí|tr\.|S\. \d)"
    r"|\d{4};\d+[(:]|出版|\s//\s|№ ?\d|\d с\.|\b(?:М|СПб)\. ?:"
)
_ENDS_ENTRY = re.compile(r"(?:[.。．)\]}\d/]|://\S+)\s*$")
_INITIALS = re.compile(r"\b[A-Z]\. ?[A-Z][a-z]|[a-z], [A-Z]\.|et al|[a-z]\. \d{4}\.|[a-z], \d{4};")
_VENUE = re.compile(r"(?i)\b(?:proc|proceedings|journal|press|conference|pp|pages|vol|editors)\b|©")
_VERBS = re.compile(r"\b(?:is|are|was|were|has|have|had|said|will|we)\b")
_WORD = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"(?<!\S)\S*(?:://|www\.)\S*")

# A title has fewer lower-case words in a row than this, and a whole entry under twice as many.
_LONGEST_TITLE = 26
# With no sign of a publisher, an entry has at most this many.
_BARE_TITLE = 14
_LONGEST_ENTRY = 700
# So many paragraphs in a row without a reference end the list.
_MOST_MISSES = 12
_MOST_CONTINUATIONS = 4


def entries_from(text: str, start: int) -> Iterator[tuple[int, int]]:
    """An entry may be wrapped so that its authors, title and publisher each end a line."""
    misses, continuations, previous, unfinished = 0, 0, "", None
    for first, last, is_adjacent in _chunks(text, start):
        chunk = " ".join(text[first:last].split())[: _LONGEST_ENTRY + 1]
        if is_adjacent and unfinished is not None and is_entry(text[unfinished:last]):
            first, chunk = unfinished, " ".join(text[unfinished:last].split())
        continuations = 0 if is_entry(chunk) else continuations + 1
        may_continue = is_adjacent and previous and continuations <= _MOST_CONTINUATIONS
        if not continuations or (may_continue and _continues(previous, chunk)):
            yield first, last
            misses, previous, unfinished = 0, chunk, None
            continue
        misses, previous = misses + 1, ""
        if misses >= _MOST_MISSES:
            return
        if _starts_with_authors(chunk) or _INITIALLED.match(_unmarked(chunk)):
            unfinished = first
        elif not is_adjacent or _has_prose(chunk):
            unfinished = None


def _chunks(text: str, start: int) -> Iterator[tuple[int, int, bool]]:
    """Lines up to one that could end an entry, and whether no blank line came before them."""
    first, last, is_adjacent = None, start, False
    for line in _LINE.finditer(text, start):
        is_blank = not line[1].strip()
        if first is not None and (
            is_blank or last - first > _LONGEST_ENTRY or _MARKER.match(line[1])
        ):
            yield first, last, is_adjacent
            first = None
        if is_blank:
            is_adjacent = False
            continue
        first, last = line.start() if first is None else first, line.end(1)
        if _ENDS_ENTRY.search(line[1][-300:]):
            yield first, last, is_adjacent
            first, is_adjacent = None, True
    if first is not None:
        yield first, last, is_adjacent


def is_entry(chunk: str) -> bool:
    if len(chunk) > _LONGEST_ENTRY or not _DATED.search(chunk) or _has_prose(chunk):
        return False
    if not _PUBLISHING.search(chunk) and sum(map(_small_words, _WORD.findall(chunk))) > _BARE_TITLE:
        return False
    is_listed = _MARKER.match(chunk) or chunk.startswith(('"', "“"))
    is_address = not _ADDRESS.sub("", chunk).strip()
    return (
        is_address or _starts_with_authors(chunk) or bool(is_listed and _PUBLISHING.search(chunk))
    )


def is_published(chunk: str) -> bool:
    return bool(_PUBLISHING.search(chunk))


def is_bibliographic(text: str) -> bool:
    """Part of an entry. It names a publication or its authors, and has no sentence of its own."""
    signs = [_VENUE.search(text), _INITIALS.search(text), _DATED.search(text)]
    small = sum(map(_small_words, _WORD.findall(text)))
    return sum(map(bool, signs)) >= 2 and small <= _BARE_TITLE and not _VERBS.search(text)


def _continues(previous: str, chunk: str) -> bool:
    if len(chunk) > _LONGEST_ENTRY // 3 or _has_prose(chunk):
        return False
    words = _WORD.findall(chunk)
    mostly_capitals = 2 * sum(map(_small_words, words)) <= len(words)
    awaits_title = len(words) < 20 and re.fullmatch(r"\D*\d{4}[a-z]?\)?\.?", previous)
    return bool(mostly_capitals or awaits_title or _PUBLISHING.search(chunk))


def _unmarked(chunk: str) -> str:
    marker = _MARKER.match(chunk)
    return chunk[marker.end() if marker else 0 :]


def _starts_with_authors(chunk: str) -> bool:
    marker, chunk = _MARKER.match(chunk), _unmarked(chunk)
    if _INITIALLED.match(chunk) and not chunk[0].islower() and _PUBLISHING.search(chunk):
        return True
    end = _AUTHORS_END.search(chunk)
    # "Smith (2010) argued that" cites a work, and is not an entry for it.
    if not end or re.match(r"\([^)]*\),?\s+[a-z]+\s", chunk[end.start() :]):
        return False
    names = [word for word in _WORD.findall(chunk[: end.start()]) if word not in _PARTICLES]
    if not any(name[0].isupper() for name in names):  # a script without capitals
        is_cited = marker or _PUBLISHING.search(chunk) or re.search(r"\d{4}[)）]?\s?[.．]", chunk)
        return bool(is_cited) and 0 < end.start() <= 40 and not any(n[0].islower() for n in names)
    is_enough = len(names) > 1 or chunk[end.start() :].lstrip(". ").startswith(("(", "1", "2"))
    return is_enough and 5 * sum(name[0].isupper() for name in names) >= 4 * len(names)


def _has_prose(chunk: str) -> bool:
    sentences = re.split(r"[.?!]\s", _ADDRESS.sub("", chunk))
    small = [sum(map(_small_words, _WORD.findall(part))) for part in sentences]
    return max(small) > _LONGEST_TITLE or sum(small) > 1.5 * _LONGEST_TITLE


def _small_words(letters: str) -> int:
    """Names and titles start with one capital. Without spaces, a word is about two letters."""
    if letters[0].lower() == letters[0].upper() and (
        letters[0] >= "\u3000" or "ก" <= letters[0] <= "ໝ"
    ):
        return max(1, len(letters) // (2 if letters[0] >= "\u3000" else 5))
    return not letters[0].isupper() or (len(letters) > 3 and letters.isupper())
