"""Office XML with short tags, such as `w_p`, that are the same in every version of a format."""

import io
import re
from functools import lru_cache
from xml.etree.ElementTree import Element, iterparse

_OOXML = r"http://(?:schemas\.openxmlformats\.org|purl\.oclc\.org/ooxml)/"
_PREFIXES = {
    _OOXML + r"wordprocessingml/.*|http://schemas\.microsoft\.com/office/word/2003/wordml": "w",
    _OOXML + r"presentationml/.*|http://schemas\.microsoft\.com/office/drawing/2008/diagram": "p",
    _OOXML + r"drawingml/.*": "a",
    _OOXML + r"officeDocument/.*math": "m",
    _OOXML + r"officeDocument/.*relationships": "r",
    _OOXML + r"markup-compatibility/.*": "mc",
    _OOXML + r".*|http://schemas\.microsoft\.com/.*|urn:schemas-microsoft-com:.*": "ms",
    r"urn:oasis:names:tc:opendocument:xmlns:(\w+).*": r"\1",
}
FOREIGN = "foreign"
"""The tag of each element that office programs don't know."""


def parse_xml(data: bytes) -> Element:
    """Attributes lose their namespace, except those that name a related part, such as `r_id`."""
    declared: dict[str, str] = {}
    root = Element(FOREIGN)
    for event, item in iterparse(io.BytesIO(data), ("start-ns", "end")):
        if event == "start-ns":
            declared[item[0]] = _prefix(item[1])
            continue
        root = item
        root.tag = _tag(root.tag)
        if root.attrib:
            root.attrib = {_attribute(key): value for key, value in root.items()}
        if root.tag == "mc_AlternateContent":
            root[:] = [branch for branch in root if _is_understood(branch, declared)][:1]
    return root


def value(element: Element | None, path: str = ".", attribute: str = "val") -> str:
    found = None if element is None else element.find(path)
    return "" if found is None else found.get(attribute, "")


def number(text: str | None, default: float = 0.0) -> float:
    """The number that a measure starts with."""
    found = re.match(r"-?(\d+\.?\d*|\.\d+)", text or "")
    return float(found[0]) if found else default


def _is_understood(branch: Element, declared: dict[str, str]) -> bool:
    return all(declared.get(prefix) for prefix in branch.get("Requires", "").split())


@lru_cache(256)
def _prefix(namespace: str) -> str:
    for pattern, prefix in _PREFIXES.items():
        if found := re.fullmatch(pattern, namespace):
            return found.expand(prefix)
    return ""


@lru_cache(4096)
def _tag(qualified: str) -> str:
    namespace, _, name = qualified.lstrip("{").rpartition("}")
    return f"{_prefix(namespace)}_{name}" if _prefix(namespace) else FOREIGN


@lru_cache(4096)
def _attribute(qualified: str) -> str:
    tag = _tag(qualified)
    return tag if tag.startswith("r_") else qualified.rpartition("}")[2]
