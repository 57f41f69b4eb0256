"""What the end of a file's name says."""

import re

from copytrail.reading.formats import FORMATS

RECORDS = frozenset({"jsonl", "ndjson"})
KINDS = {name: kind for kind, about in FORMATS.items() for name in about.extensions.split()}
READABLE = frozenset({"", "zip", *RECORDS, *KINDS})
# These may well hold someone's work, so passing over one is a failure and not a remark.
UNREADABLE_WORK = frozenset(
    {"pages", "gdoc", "wps", "wpd", "ppt", "key", "djvu", "xps", "mobi", "heic", "heif"}
    | {"eml", "msg", "rar", "7z", "tar", "tgz"}
)
# The end of "J. Smith" or "essay 2.1" is not an extension.
_EXTENSION = re.compile(r"(?<=[^/\\])\.(\d?[a-z][a-z0-9]{0,8})$")


def extension(name: str) -> str:
    """In lower case, and looking through `.gz`."""
    found = _EXTENSION.search(name.lower().removesuffix(".gz"))
    return found[1] if found else ""
