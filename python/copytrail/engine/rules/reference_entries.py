"""Tells a reference entry from prose by its parts: names, a title, and where it was published.

    Marsh, A. B. (2011). | Tides of northern harbours. | Coasts, 4(2), 11-30.

Punctuation cuts an entry into fields. Names and publication details are fields of capitals,
numbers and abbreviations. Only a title may be free text, and only between the two. No word of any
language is looked for.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

MARKER = re.compile(
    r"\s*(?:\[[^\]\n]{1,25}\]|\(?\d{1,3}[.)](?![\d.]|\s*\Z)|[-*•]\s|\\bibitem(?:\[.*?\])?\{.*?\})\s*"
)
_ADDRESS = r"(?:\w+://|www\.|(?i:doi):? ?10\.|10\.\d{4,9}/)\S*"
_MARKS = r"""\s.?!。．,，、،;；:：()（）\[\]"“”„«»‘《》「」『』"""
# A field, and the marks that close it. An apostrophe and a dash within a word close nothing.
_FIELD = re.compile(
    rf"((?:{_ADDRESS}|[^{_MARKS}’'/]++|(?<=\w)[’'](?=\w)|/(?!/)|\s++(?![–—/]+\s))*+)"
    rf"((?:[{_MARKS}’']|//|(?<=\s)[–—/](?=\s))*+)"
)
_WORD = re.compile(r"(?:[^\W\d_][\w'’‐‑-]*+(?:[^\w\s\x00-\x7f\u2000-\u303f]\w*+)*+)")
# Of the Christian, Islamic, Persian or Buddhist era, of an emperor or the Republic, or in Hebrew.
_DATE = re.compile(
    rf"(?<!\d)\d{{4}}(?!\d)|\d ?[年년]|תש\w?[\"״]\w|\([^\d()]{{3,12}}\)\.|{_ADDRESS}"
)
_LOCATOR = re.compile(
    r"\d ?[-–‑−—:] ?\w?\d|\d ?\(\d|[)\]],? \d|\d{4}; ?\d"
    rf"|(?<!\w)\w{{1,3}}\. ?\d{{1,3}}(?!\d)|\d \w\.|{_ADDRESS}"
)
_PLACE_AND_PUBLISHER = re.compile(r"[^\W\d]\.? ?[:：] ?[^\W\da-z]")
# As a citation closes a sentence.
_IN_BRACKETS = re.compile(r"[\s.?!\"”’]*[(\[][^()]*[)\]][\s.]*")
_ADDRESSES = re.compile(_ADDRESS)
_NUMBER = re.compile(r"\d+")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])[-‐‑](?:\r?\n| (?=[a-z]))")
_INITIALS = re.compile(r"(?<!\w)[^\W\da-z_]{1,3}(?!\w)")
_STOP = re.compile(r"[.?!。．]|//")
_QUOTATION_MARK = re.compile(r"""["“”„«»‘’'《》「」『』]""")

# In words: a title, with the title of the book that it is in.
_LONGEST_TITLE, _LONGEST_TITLES = 32, 48
_MOST_TITLES = 3
# A shorter word in lower case joins names, or is an abbreviation.
_PARTICLE_LETTERS = 3
# Beside a number, details may have so many words in lower case, as in "12 March, pages 3-4".
_SMALL_BESIDE_NUMBER = 2
# In a script without capitals, a name has at most so many words.
_CASELESS_NAME = 5
_MOST_NAMES = 14
_MOST_NUMBERS = 10


class _Field(NamedTuple):
    text: str
    marks: str
    """Those that close it."""
    end: int
    words: int
    small: int
    """The words that are no part of a name."""
    is_caseless: bool

    @property
    def is_name(self) -> bool:
        return not self.small and self.words <= _MOST_NAMES

    @property
    def is_detail(self) -> bool:
        has_number = any(map(str.isdecimal, self.text)) or "://" in self.text
        is_abbreviation = self.words == 1 and self.marks[:1] in ".:" and len(self.text) < 8
        return (
            self.is_name or is_abbreviation or (has_number and self.small <= _SMALL_BESIDE_NUMBER)
        )

    @property
    def ends_part(self) -> bool:
        return bool(_STOP.search(self.marks) or _QUOTATION_MARK.search(self.marks))


def _fields(text: str, start: int) -> Iterator[_Field]:
    for found in _FIELD.finditer(text, start):
        content = found[1].strip()
        if not content:
            continue
        words = _WORD.findall(_ADDRESSES.sub("", content) if "." in content else content)
        caseless = sum(_length(word) for word in words if word.lower() == word.upper())
        lower = [word for word in words if word[0].islower()]
        small = sum(len(word) > _PARTICLE_LETTERS for word in lower)
        if len(lower) > max(2, len(words) - len(lower)):
            small = len(lower)
        # Text in capitals is like a script that has none.
        plain = caseless + sum(len(word) > _PARTICLE_LETTERS and word.isupper() for word in words)
        if plain > _CASELESS_NAME:
            small += plain
        yield _Field(content, found[2], found.end(), max(len(words), caseless), small, caseless > 0)


def _length(word: str) -> int:
    """In a script without spaces, a word is about two characters, or five letters."""
    if word[0] >= "\u3000" and not "가" <= word[0] <= "힣":
        return max(1, len(word) // 2)
    return max(1, len(word) // 5) if "ก" <= word[0] <= "ໝ" else 1


def entry_end(text: str) -> int:
    """Where the entry with which the text starts ends, or 0. An annotation is no part of it."""
    text = _BROKEN_WORD.sub(lambda found: "-" * len(found[0]), text)
    start = marker.end() if (marker := MARKER.match(text)) else 0
    fields = _fields(text, start)
    lead: list[_Field] = []
    for field in fields:
        if not lead and len(_NUMBER.findall(_ADDRESSES.sub("", field.text))) > 1:
            return 0
        if not (field.is_name or (lead and field.is_detail)):
            rest = [field, *fields]
            end = _end_of_details(text, start, lead, rest) if _are_names(lead, field) else 0
            return len(text[:end].rstrip()) if _is_dated(text[start:end]) else 0
        lead.append(field)
    return len(text.rstrip()) if _is_bare_entry(text[start:], lead) else 0


def _is_bare_entry(text: str, fields: list[_Field]) -> bool:
    """It has no free text: its title is in capitals, or it is a law, a case or an address."""
    if any(field.is_caseless for field in fields) and not is_published(text):
        return False
    return _is_dated(text)


def _is_dated(text: str) -> bool:
    """And not a table, which has years among its many numbers."""
    numbers = len(_NUMBER.findall(_ADDRESSES.sub("", text)))
    return bool(_DATE.search(text)) and numbers <= max(_MOST_NUMBERS, len(text) // 12)


def _count_initials(fields: list[_Field]) -> int:
    return sum(bool(_INITIALS.search(field.text)) for field in fields)


def _are_names(lead: list[_Field], title: _Field) -> bool:
    """And not just the capitals with which a sentence starts, as in "Marsh (2011) wrote"."""
    if not lead:
        return False
    if title.is_caseless or title.text[:1].islower():
        is_closed = lead[-1].ends_part or (title.is_caseless and lead[-1].marks[:1] in ":：")
        # The title may have started with a name, which a colon or a comma has cut off.
        has_started = any(field.ends_part for field in lead[:-1])
        is_dated = any(field.text.isdecimal() for field in lead[:-1]) and lead[-1].words
        are_authors = _count_initials(lead) > (not is_dated)
        return is_closed or ((has_started or are_authors) and ")" not in lead[-1].marks)
    return lead[0].ends_part or sum(field.words for field in lead) > 1 or len(lead) > 1


def _end_of_details(text: str, start: int, lead: list[_Field], rest: list[_Field]) -> int:
    """The last place at which publication details close, with no more than titles before them."""
    # With a title in capitals, the entry may be whole already.
    stops = [field.end for field in lead if _STOP.search(field.marks)]
    end = stops[-1] if stops and is_published(text[start : stops[-1]]) else 0
    # After such a lead, a comma is enough to close the title.
    is_formal = _count_initials(lead) > 0 or any(field.text.isdecimal() for field in lead)
    titles, details_start = [0], None
    for before, field in pairwise([lead[-1], *rest]):
        if field is rest[0] or not field.is_detail:
            titles[-1] += field.words
            if (
                max(titles) > _LONGEST_TITLE
                or sum(titles) > _LONGEST_TITLES
                or titles[_MOST_TITLES:]
            ):
                break
            if _STOP.search(field.marks) and field.marks[-1].isspace():
                titles.append(0)
            details_start = None
            continue
        if details_start is None and (before.ends_part or is_formal or "(" in before.marks):
            details_start = before.end - len(before.marks)
        if details_start and (_STOP.search(field.marks) or field is rest[-1]):
            details = text[details_start : field.end]
            if _LOCATOR.search(details) and not _IN_BRACKETS.fullmatch(details):
                end, titles = field.end, [0]
            elif _are_plain_details(details, field) and not (
                end and sum(titles) > _LONGEST_TITLE / 2
            ):
                end = field.end
    return end


def _are_plain_details(text: str, last: _Field) -> bool:
    """Without a volume, pages or an address. They start with the marks that close the title."""
    if _PLACE_AND_PUBLISHER.search(text):
        return True
    if _IN_BRACKETS.fullmatch(text):
        return False
    has_number = bool(_NUMBER.search(text))
    if _STOP.match(text.lstrip("])")) or _QUOTATION_MARK.match(text.lstrip(",")):
        return has_number or not last.is_caseless
    return has_number and last.is_name


def is_published(text: str) -> bool:
    """It has a volume, pages, an address, or a place with a publisher."""
    return bool(_LOCATOR.search(text) or _PLACE_AND_PUBLISHER.search(text))


def is_entry(text: str) -> bool:
    return entry_end(text) >= len(text.rstrip()) > 0


def is_mostly_details(text: str) -> bool:
    """Names, numbers and abbreviations, as a line that starts "In Proceedings of" has."""
    fields = list(_fields(_BROKEN_WORD.sub("-", text), 0))
    return 4 * sum(f.small for f in fields if not f.is_detail) <= sum(f.words for f in fields)


def is_bibliographic(text: str) -> bool:
    """An entry, or a part of one: names with a date and a volume or pages, and no clause."""
    text = " ".join(text.split())
    if not (is_published(text) and _is_dated(text)):
        return False
    fields = list(_fields(text, 0))
    is_clause = sum(field.words for field in fields if not field.is_detail) > _CASELESS_NAME
    return (not is_clause and _count_initials(fields) > 0) or is_entry(text)
