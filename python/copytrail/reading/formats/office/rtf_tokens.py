"""The syntax of RTF: groups of control words and text."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Word(NamedTuple):
    name: str
    number: int | None = None


class Group(list["Word | bytes | Group"]):
    @property
    def name(self) -> str:
        """Its first control word, which says what it is for."""
        first = next((item for item in self[:2] if item != Word("*")), None)
        return first.name if isinstance(first, Word) else ""

    @property
    def is_optional(self) -> bool:
        """Programs that don't know it pass over it."""
        return self[:1] == [Word("*")]

    @property
    def content(self) -> bytes:
        return b"".join(item for item in self if isinstance(item, bytes))

    def words(self) -> dict[str, int | None]:
        return {item.name: item.number for item in self if isinstance(item, Word)}

    def groups(self, name: str | None = None) -> Iterator["Group"]:
        return (item for item in self if isinstance(item, Group) and name in (None, item.name))


_TOKEN = re.compile(
    rb"\\([a-zA-Z]+)(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2}|\\[\\{}]|[^\\{}]+)++)|\\(.)|([{}])",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n]+")


def parse_rtf(data: bytes) -> tuple[Group, bool]:
    """The outermost group, and whether the file reaches its end."""
    open_groups, at = [Group()], data.index(b"{") + 1
    while token := _TOKEN.search(data, at):
        at = token.end()
        name, digits, text, sign, brace = token.groups()
        if name == b"bin":
            size = max(int(digits or 0), 0)
            open_groups[-1].append(data[at : at + size].hex().encode())
            at += size
        elif name:
            open_groups[-1].append(Word(name.decode(), int(digits) if digits else None))
        elif sign:
            open_groups[-1].append(Word("par" if sign in b"\r\n" else sign.decode("latin-1")))
        elif text and (text := _ESCAPE.sub(_unescaped, text)):
            open_groups[-1].append(text)
        elif brace == b"{":
            open_groups[-1].append(group := Group())
            open_groups.append(group)
        elif brace and len(open_groups) > 1:
            open_groups.pop()
        elif brace and b"\\par" not in data[at:]:  # some programs close one group too many
            return open_groups[0], True
    return open_groups[0], False


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes.fromhex(escape[1].decode()) if escape[1] else escape[2] or b""
