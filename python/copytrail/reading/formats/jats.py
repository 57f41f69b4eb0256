"""JATS, the XML of journal articles, as in PubMed Central."""

import re
from html.entities import html5
from typing import Any
from xml.etree.ElementTree import Element, XMLParser, fromstring

from copytrail.model.details import BlockKind
from copytrail.reading.formats.composer import Composer

_BLOCKS: dict[str, BlockKind | None] = {
    **dict.fromkeys(("p", "ref", "tr", "caption", "list-item", "def-item", "verse-line")),
    **dict.fromkeys(("title", "article-title"), "heading"),
    "disp-quote": "quotation",
    "fn": "footnote",
    "table": "table",
    "preformat": "code",
    "code": "code",
}
# These run on within a word. Any other element stands apart.
_INLINE = {"italic", "bold", "sub", "sup", "sc", "underline", "monospace", "styled-content"}
_INLINE |= {"named-content", "xref", "ext-link", "abbrev"}
_UNSHOWN = {"tex-math", "object-id", "alt-text", "annotation", "front-stub"}
# They are printed beside the text, and must not cut a sentence in two.
_FLOATS = {"fig", "table-wrap", "fn", "boxed-text"}


def extract(data: bytes, composer: Composer) -> None:
    parser = XMLParser()
    # The entities are declared in a DTD, which is never fetched.
    parser.entity.update({name[:-1]: text for name, text in html5.items() if name.endswith(";")})
    article = fromstring(data, parser)
    about = article.find("front/article-meta")
    if about is not None:
        composer.meta = {name: value for name, value in _metadata(about).items() if value}
        for part in (*about.findall("title-group/article-title"), *about.findall("abstract")):
            _write(part, composer)
    for part in article:
        if part.tag != "front":
            _write(part, composer)


def _text(element: Element | None) -> str:
    return " ".join("".join(element.itertext()).split()) if element is not None else ""


def _metadata(about: Element) -> dict[str, Any]:
    authors = []
    for person in about.iterfind("contrib-group/contrib"):
        if person.get("contrib-type", "author") == "author":
            parts = (_text(person.find(f".//{part}")) for part in ("given-names", "surname"))
            authors.append(_text(person.find("collab"))[:100] or " ".join(filter(None, parts)))
    dates = []
    for date in about.iterfind("pub-date"):
        parts = (_text(date.find(part)).zfill(2) for part in ("year", "month", "day"))
        if found := re.match(r"\d{4}(-(?!00)\d\d){0,2}", "-".join(parts)):
            dates.append(found[0])
    return {
        "title": _text(about.find("title-group/article-title")),
        "author": list(filter(None, authors)),
        # The earliest, and of two that agree the more exact.
        "date": min(dates, key=lambda date: date + "-99", default=None),
        "doi": _text(about.find("article-id[@pub-id-type='doi']")),
    }


def _write(element: Element, composer: Composer, in_line: bool = False) -> None:
    """`in_line` is for the parts of a reference or a table's row, which stay on one line."""
    if element.tag in ("element-citation", "nlm-citation"):
        composer.write(_cited(element))
    elif element.tag == "label" and in_line:
        composer.write(f"[{_text(element).strip('[].')}] ")
    elif element.tag in _BLOCKS and not in_line:
        with composer.block(_BLOCKS[element.tag]):
            _write_content(element, composer, element.tag in ("ref", "tr"))
    elif element.tag.rpartition("}")[2] not in _UNSHOWN:
        _write_content(element, composer, in_line)
        if element.tag not in _INLINE and not element.tag.startswith("{"):
            composer.write("" if (element.tail or "")[:1].strip() else " ")


def _cited(work: Element) -> str:
    """A reference that is given as fields, in the style of medical journals."""
    names = (" ".join(map(_text, name)) for name in work.iter("name"))
    title, source, year, volume, first, last = (
        _text(work.find(tag))
        for tag in ("article-title", "source", "year", "volume", "fpage", "lpage")
    )
    place = f"{year};{volume}:{first}-{last}".rstrip(";:-")
    return "".join(f"{part}. " for part in (", ".join(names), title, source, place) if part)


def _write_content(element: Element, composer: Composer, in_line: bool) -> None:
    composer.write(re.sub(r"\s+", " ", element.text or ""))
    for child in element:
        if child.tag in _FLOATS and element.tag == "p":
            composer.at_end.append(lambda child=child: _write(child, composer))  # type: ignore[misc]
        else:
            _write(child, composer, in_line)
        composer.write(re.sub(r"\s+", " ", child.tail or ""))
