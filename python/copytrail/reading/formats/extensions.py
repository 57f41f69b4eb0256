"""What the end of a file's name says."""

import re

from copytrail.reading.formats import FORMATS

JSON_LINES = frozenset({"jsonl", "ndjson"})
CSV = frozenset({"csv", "tsv"})
RECORDS = frozenset({*JSON_LINES, *CSV, "parquet", "wet", "warc"})
TAR = frozenset({"tar", "tgz", "tbz2", "txz"})
CONTAINERS = frozenset({"zip", *TAR, *RECORDS})
KINDS = {name: kind for kind, about in FORMATS.items() for name in about.extensions.split()}
READABLE = frozenset({"", "xml", *CONTAINERS, *KINDS})
# These may well hold someone's work, so passing over one is a failure and not a remark.
UNREADABLE_WORK = frozenset(
    {"pages", "gdoc", "wps", "wpd", "ppt", "key", "djvu", "xps", "mobi", "heic", "heif"}
    | {"eml", "msg", "rar", "7z"}
)
# The end of "J. Smith" or "essay 2.1" is not an extension.
_EXTENSION = re.compile(r"(?<=[^/\\])\.(\d?[a-z][a-z0-9]{0,8})$")
_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zstd?)$")


def extension(name: str) -> str:
    """In lower case, and looking through `.gz` and the like."""
    found = _EXTENSION.search(_COMPRESSED.sub("", name.lower()))
    return found[1] if found else ""
