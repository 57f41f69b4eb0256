"""The names of a ZIP's members, in whichever code page they were written."""

import re
import struct
import zipfile
import zlib
from collections.abc import Sequence

_UTF8_FLAG = 0x800
_UNICODE_PATH = 0x7075
# macOS writes UTF-8 without saying so, and Windows its own language's code page.
_CODE_PAGES = ["utf-8", "cp932", "cp949", "gb18030", "big5hkscs", "cp874", "cp1258", "cp720"]
_CODE_PAGES += ["cp437", "cp737", "cp775", "cp850", "cp852", "cp857", "cp862", "cp866"]
# A short name can be decoded wrongly, and what is left of its last letter must not hide it.
_SEPARATOR = r"/|(?<![^\0-\x7f])\\|\\(?![.~]|$)"
_FOREIGN_WORD = re.compile(rb"[A-Za-z]*(?:[\x80-\xff]+[\x40-\x7e]*)+")


def member_paths(members: Sequence[zipfile.ZipInfo]) -> list[list[str]]:
    """Each member's folders and name. A name is cut only once it is text, since in Japanese and
    Chinese code pages the byte of a backslash is also the second half of many characters."""
    names = list(map(_stated_name, members))
    encoding = _code_page(b" ".join(name for name in names if isinstance(name, bytes)))
    texts = (n.decode(encoding, "replace") if isinstance(n, bytes) else n for n in names)
    parts = (re.split(_SEPARATOR, text.replace("\0", "\ufffd")) for text in texts)
    return [[part for part in path if part not in ("", ".", "..")] for path in parts]


def _stated_name(member: zipfile.ZipInfo) -> str | bytes:
    if member.flag_bits & _UTF8_FLAG:
        return member.orig_filename
    raw, extra = member.orig_filename.encode("cp437"), member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field[:5] == struct.pack("<BL", 1, zlib.crc32(raw)):
            return field[5:].decode(errors="replace")
    return raw


def _code_page(names: bytes) -> str:
    if names.isascii():
        return "ascii"
    import chardet

    words = b" ".join(_FOREIGN_WORD.findall(names))
    found = chardet.detect(
        words, include_encodings=_CODE_PAGES, no_match_encoding="cp437", compat_names=False
    )
    return found["encoding"] or "cp437"
