"""A wiki's article as its readers see it, without its boxes, pictures and notes."""

import json
import re

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from copytrail.reading.formats import NoDocumentError
from copytrail.reading.formats.composer import Composer

_UNSHOWN_TAGS = {"ref", "references", "math", "chem", "gallery", "timeline", "imagemap", "score"}
_UNSHOWN_TAGS |= {"graph", "templatedata", "includeonly"}
_LINE_TAGS = {"br", "li", "dd", "dt", "tr", "td", "th", "p", "div", "blockquote"}
_OTHER_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_MARKS = re.compile(r"''+|__[A-Z]+__")
# Templates are not in a dump's pages. An unnamed argument of this many words is a quotation.
_QUOTED_WORDS = 12


def extract(data: bytes, composer: Composer) -> None:
    """`data` is JSON: the wiki's names for files and categories, the title, and the markup."""
    prefixes, title, markup = json.loads(data)
    unshown = {name.casefold() for name in (*prefixes, "File", "Image", "Category")}
    # A stray italic mark would make the parser give up on the tag around it.
    text = _shown(mwparserfromhell.parse(markup, skip_style_tags=True), unshown)
    lines = [" ".join(line.split()) for line in _MARKS.sub("", text).splitlines()]
    if not any(lines):
        raise NoDocumentError("has no text of its own")
    for line in (title, *lines):
        composer.write(line)
        composer.end_paragraph()


def _shown(code: Wikicode | None, unshown: set[str]) -> str:
    return "".join(_of_node(node, unshown) for node in code.nodes) if code else ""


def _of_node(node: nodes.Node, unshown: set[str]) -> str:
    match node:
        case nodes.Text():
            return str(node)
        case nodes.HTMLEntity():
            return str(node.normalize())
        case nodes.Heading():
            return _shown(node.title, unshown)
        case nodes.ExternalLink():
            return _shown(node.title, unshown)
        case nodes.Wikilink():
            prefix, colon, _ = str(node.title).strip().partition(":")
            is_translation = node.text is None and _OTHER_LANGUAGE.fullmatch(prefix)
            if colon and (prefix.casefold() in unshown or is_translation):
                return ""
            return _shown(node.text or node.title, unshown).removeprefix(":")
        case nodes.Tag() if (tag := str(node.tag).strip().lower()) not in _UNSHOWN_TAGS:
            return ("\n" if tag in _LINE_TAGS else "") + _shown(node.contents, unshown)
        case nodes.Template():
            given = (
                p for p in node.params if not p.showkey or str(p.name).strip() in ("text", "quote")
            )
            texts = (_shown(parameter.value, unshown) for parameter in given)
            return " ".join(text for text in texts if len(text.split()) >= _QUOTED_WORDS)
    return ""
