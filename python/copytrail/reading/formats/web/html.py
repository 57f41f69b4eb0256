"""HTML as a browser shows it without running scripts."""

import base64
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from copytrail.model.details import BlockKind
from copytrail.reading.formats.composer import WHITE, Composer, Look
from copytrail.reading.formats.plain import decode
from copytrail.reading.formats.web import css

Fetch = Callable[[str], bytes | None]
"""Gives what a link points to, if the file itself holds it."""

_NOT_CONTENT = {
    *("head", "script", "style", "template", "noscript", "noframes", "noembed", "datalist"),
    *("rt", "rp", "title", "desc", "metadata", "annotation", "annotation-xml", "audio", "video"),
}
_KINDS: dict[str, BlockKind | None] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(
        ("address", "article", "aside", "button", "caption", "center", "dd", "details")
    ),
    **dict.fromkeys(
        ("div", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr")
    ),
    **dict.fromkeys(
        ("legend", "li", "main", "nav", "option", "p", "section", "summary", "td", "text")
    ),
    **dict.fromkeys(("textarea", "th", "tr")),
    "blockquote": "quotation",
    "pre": "code",
    "table": "table",
}
_ROLES: dict[BlockKind, re.Pattern[str]] = {
    "footnote": re.compile(r"\b(sd|doc-|mso)?(foot|end|rear)note(s|text|\d+)?(\s|$)"),
    "contents": re.compile(r"\b(doc-|mso)?toc\d?(\s|$)"),
    "quotation": re.compile(r"\bmso(intense)?quote\b"),
}
# Programs that typeset a formula keep a second, unseen copy of it.
_FORMULA = re.compile("katex|mathjax|mjx|mwe-math", re.IGNORECASE)
# It would become part of the word beside it.
_NOTE_MARK = re.compile(r"\d{1,3}")
_IS_XML = re.compile(r"<\?xml|xmlns=")
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)([\w:-]+)((?:\s[^<>]*)?)/>")
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_ATTRIBUTES = {
    "color": "color",
    "text": "color",
    "bgcolor": "background",
    "background": "background-image",
}


class _Place(NamedTuple):
    look: Look
    is_preformatted: bool = False
    is_formula: bool = False


def extract(data: bytes, composer: Composer) -> None:
    read(decode(data), composer)


def read(markup: str, composer: Composer, fetch: Fetch = lambda _: None) -> None:
    if _IS_XML.search(markup[:2000]):
        markup = _EMPTY_ELEMENT.sub(r"<\1\2></\1>", markup)
    _Reader(LexborHTMLParser(markup), composer, fetch).read()


class _Reader:
    def __init__(self, tree: LexborHTMLParser, composer: Composer, fetch: Fetch) -> None:
        self._composer = composer
        self._fetch = fetch
        sheets = [
            node.text() if node.tag == "style" else self._sheet(node)
            for node in tree.css("style, link[rel=stylesheet]")
            if css.is_for_screens(node.attributes.get("media") or "")
        ]
        self._cascade = css.Cascade(tree, filter(None, sheets))
        page = _Place(
            Look(colour=(0, 0, 0), paper=WHITE) if None not in sheets else Look(paper=None)
        )
        # Pages can be nested more deeply than Python can recurse.
        self._steps: list[Callable[[], None]] = (
            [partial(self._node, tree.root, page)] if tree.root else []
        )
        self._has_space = True
        self._root_size = page.look.size

    def _sheet(self, link: LexborNode) -> str | None:
        data = self._fetch(link.attributes.get("href") or "")
        return None if data is None else data.decode(errors="replace")

    def read(self) -> None:
        while self._steps:
            self._steps.pop()()
        self._composer.end_paragraph()

    def _node(self, node: LexborNode, around: _Place) -> None:
        tag = node.tag or ""
        if tag == "-text":
            self._write(node.text_content or "", around)
        elif tag not in _NOT_CONTENT and not tag.startswith(("-", "_", "!")):
            self._element(node, tag, around)

    def _element(self, node: LexborNode, tag: str, around: _Place) -> None:
        attributes = {name: text or "" for name, text in node.attributes.items()}
        style = {
            _ATTRIBUTES[name]: text.lower()
            for name, text in attributes.items()
            if name in _ATTRIBUTES
        }
        if "hidden" in attributes or (tag == "dialog" and "open" not in attributes):
            style["display"] = "none"
        style |= self._cascade.style(node.mem_id, attributes.get("style", ""))
        if tag == "del" and style.get("text-decoration") != "none":
            return
        look = css.look_inside(style, around.look, self._root_size) if style else around.look
        if tag == "html":
            self._root_size = look.size
        place = _Place(
            look._replace(paper=None) if self._cascade.has_backdrop else look,
            around.is_preformatted
            or tag in ("pre", "textarea")
            or style.get("white-space", "").startswith("pre"),
            around.is_formula
            or tag == "math"
            or bool(_FORMULA.search(f"{tag} {attributes.get('class')}")),
        )
        is_block = tag in _KINDS or style.get("display") in ("block", "flex", "grid", "list-item")
        if is_block and not place.look.is_off and not place.is_formula:
            self._end_paragraph()
            indent = css.indent(style) if tag == "p" else None
            kind = _role(attributes) or _KINDS.get(tag)
            self._steps.append(partial(self._end_block, self._composer.position, kind, indent))
        if (
            tag in ("a", "sup")
            and _NOTE_MARK.fullmatch(node.text())
            and ("href" in attributes or self._has_space)
        ):
            self._write(f" {node.text()} ", place)
        elif not self._write_replaced(tag, attributes, place):
            children = list(node.iter(include_text=True))
            self._steps.extend(partial(self._node, child, place) for child in reversed(children))

    def _write_replaced(self, tag: str, attributes: dict[str, str], place: _Place) -> bool:
        """What an element shows in place of its content, if it is of that kind."""
        if tag == "br":
            self._composer.write("\n", place.look)
            self._has_space = True
        elif tag == "input" and attributes.get("type", "text") == "text":
            self._write(f" {attributes.get('value', '')} ", place)
        elif tag in ("img", "image") and place.look.is_seen:
            source = (
                attributes.get("src") or attributes.get("href") or attributes.get("xlink:href", "")
            )
            self._composer.picture(self._linked(source) or b"")
        elif tag in ("iframe", "frame") and place.look.is_seen:
            self._frame(attributes)
        return tag in ("iframe", "frame")

    def _frame(self, attributes: dict[str, str]) -> None:
        source = attributes.get("src", "")
        data = attributes.get("srcdoc", "").encode() or self._linked(source)
        if data:
            self._composer.embed(data, "frame.html", "a frame")
        elif source and not re.match(r"\w+:|//", source):  # one on the web is nobody's own writing
            self._composer.lost("a frame that shows another file")

    def _linked(self, address: str) -> bytes | None:
        if address.startswith("data:"):
            with suppress(ValueError):
                return base64.b64decode(address.partition(";base64,")[2])
        return self._fetch(address)

    def _write(self, text: str, place: _Place) -> None:
        is_seen = place.look.is_seen
        if not place.is_preformatted:
            text = _WHITE_SPACE.sub(" ", text)
            text = text.removeprefix(" ") if self._has_space and is_seen else text
        if text and (is_seen or not place.is_formula):
            self._composer.write(text, place.look)
            self._has_space = text[-1] in " \n" if is_seen else self._has_space

    def _end_paragraph(self, indent: float | None = None) -> None:
        self._composer.end_paragraph(indent=indent)
        self._has_space = True

    def _end_block(self, start: int, kind: BlockKind | None, indent: float | None) -> None:
        self._end_paragraph(indent)
        if kind:
            self._composer.mark(start, kind)


def _role(attributes: dict[str, str]) -> BlockKind | None:
    names = " ".join(
        attributes.get(name, "") for name in ("epub:type", "role", "class", "id")
    ).lower()
    return next((kind for kind, pattern in _ROLES.items() if pattern.search(names)), None)
