"""XML that holds many documents: a MediaWiki dump, or a set of JATS articles."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any, NamedTuple
from urllib.parse import quote, urljoin
from xml.etree.ElementTree import Element, ParseError, XMLPullParser, tostring

from copytrail.errors import ReadError

_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<(mediawiki|pmc-articleset)\b")
_CHUNK_BYTES = 1 << 20
# The numbers of the namespaces of media, files and categories, whose links show no text.
_UNSHOWN = ("-2", "6", "14")


class Dumped(NamedTuple):
    id: str
    kind: str
    data: bytes
    meta: dict[str, Any]


def is_dump(start: bytes) -> bool:
    return bool(_ROOT.match(start))


def read_dump(name: str, stream: IO[bytes], start: bytes) -> Iterator[Dumped]:
    """`start` has already been taken from the stream. Only a wiki's articles are read."""
    base, prefixes, count = "", list[str](), 0
    try:
        for element in _children(stream, start):
            found = None
            if element.tag == "siteinfo":
                base = element.findtext("base", "")
                spaces = element.iter("namespace")
                prefixes = [space.text or "" for space in spaces if space.get("key") in _UNSHOWN]
            elif element.tag == "page":
                found = _article(element, base, prefixes)
            elif element.tag == "article":
                doi = element.findtext("front/article-meta/article-id[@pub-id-type='doi']")
                own = f"https://doi.org/{doi}" if doi else f"{name}/article {count + 1}"
                found = Dumped(own, "jats", tostring(element), {})
            if found:
                count += 1
                yield found
    except (ParseError, LookupError, RecursionError, OSError, EOFError) as error:
        raise ReadError(
            name, f"is damaged or cut short after {count:,} articles ({error})"
        ) from error
    if not count:
        raise ReadError(name, "holds no articles")


def _children(stream: IO[bytes], start: bytes) -> Iterator[Element]:
    """Those of the root, without namespaces. Each is dropped after its turn."""
    parser: Any = XMLPullParser(("start", "end"))
    above: list[Element] = []
    for chunk in chain([start], iter(lambda: stream.read(_CHUNK_BYTES), b"")):
        parser.feed(chunk)
        for event, element in parser.read_events():
            if event == "start":
                above.append(element)
                continue
            above.pop()
            element.tag = element.tag.rpartition("}")[2]
            if element.tag == "revision":  # a dump with the history has thousands
                for earlier in above[-1].findall("revision")[:-1]:
                    above[-1].remove(earlier)
            if len(above) == 1:
                above[0].remove(element)
                yield element
    parser.close()


def _article(page: Element, base: str, prefixes: list[str]) -> Dumped | None:
    title, markup = page.findtext("title", ""), page.findtext("revision/text")
    if page.findtext("ns", "0") != "0" or page.find("redirect") is not None or not markup:
        return None
    url = urljoin(base, "./" + quote(title.replace(" ", "_"), safe="/:(),'")) if base else title
    # Not `date`: most of the text is older than its last edit, and `before` must not drop it.
    meta = {"title": title, "revised": page.findtext("revision/timestamp", "")[:10]}
    return Dumped(url, "wikitext", json.dumps([prefixes, title, markup]).encode(), meta)
