"""The part of CSS that decides whether text can be seen."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from tinycss2.color3 import parse_color

from copytrail.reading.formats.composer import Colour, Look

Style = dict[str, str]
_Declaration = tuple[bool, str, str]

_FOLLOWED = {
    *(
        "display",
        "visibility",
        "opacity",
        "color",
        "background",
        "font",
        "font-size",
        "font-family",
    ),
    *("position", "left", "right", "top", "margin-left", "margin-top", "text-indent", "transform"),
    *("overflow", "width", "height", "max-width", "max-height", "clip", "clip-path", "white-space"),
    *(
        "text-shadow",
        "text-decoration",
        "-webkit-text-stroke",
        "background-image",
        "animation",
        "animation-name",
        "transition",
        "color-scheme",
        "object-fit",
    ),
}
_POINTS = {
    "px": 0.75,
    "pt": 1.0,
    "in": 72.0,
    "cm": 72 / 2.54,
    "mm": 7.2 / 2.54,
    "pc": 12.0,
    "": 0.75,
}
_LENGTH = re.compile(r"(?<![\w.#-])(-?\d*\.?\d+)([a-z%]*)")
_SIZE_IN_FONT = re.compile(r"(?<![\w.#-])(\d*\.?\d+[a-z%]+|0\b)")
_USUAL_SIZE = 12.0
_FAINTEST = 0.1
_OFF_THE_PAGE = 700.0
_WINDOW = 960.0


class Cascade:
    def __init__(self, tree: LexborHTMLParser, sheets: Iterable[str]) -> None:
        self._matched: dict[int, list[tuple[tuple[int, ...], list[_Declaration]]]] = defaultdict(
            list
        )
        placed = tree.css("[style*=absolute], [style*=fixed]")
        self.has_backdrop = any(
            _is_backdrop(_inline(node.attributes["style"] or ""), node.tag == "img")
            for node in placed
        )
        """Something painted is placed where it may lie under any text."""
        rules = (rule for sheet in sheets for rule in _rules(tinycss2.parse_stylesheet(sheet)))
        for selector, declarations in rules:
            self.has_backdrop |= _is_backdrop(declarations)
            if re.search("::|:(before|after|first-l)", selector):
                continue
            try:
                nodes = tree.css(selector)
            except SelectolaxError:  # a browser passes over such a rule too
                continue
            weight = _specificity(selector)
            for node in nodes:
                self._matched[node.mem_id].append((weight, declarations))

    def style(self, node_id: int, inline: str) -> Style:
        matched = sorted(self._matched.get(node_id, ()), key=lambda pair: pair[0])
        declarations = [found for _, listed in matched for found in listed] + _inline(inline)
        return {name: value for _, name, value in sorted(declarations, key=lambda found: found[0])}


def _is_backdrop(declarations: list[_Declaration], is_picture: bool = False) -> bool:
    own = {name: value for _, name, value in declarations}
    is_painted = is_picture or bool(own.keys() & {"background", "background-image", "object-fit"})
    return is_painted and own.get("position") in ("absolute", "fixed")


def is_for_screens(media: str) -> bool:
    """Whether it applies in a wide window with the usual settings."""
    queries = (
        re.sub(r"\b(only|all|screen|and)\b", "", query) for query in media.lower().split(",")
    )
    return any(all(map(_holds, re.findall(r"\(.*?\)|[^\s(]+", query))) for query in queries)


def _holds(condition: str) -> bool:
    found = re.fullmatch(r"\(\s*(min-|max-)?width\s*(:|[<>]=?)\s*(\S+?)\s*\)", condition)
    return bool(
        found and (found[1] == "min-" or ">" in found[2]) == (_length(found[3], 0) <= _WINDOW)
    )


def look_inside(style: Style, around: Look, root_size: float) -> Look:
    """Where it can't be told what lies under the text, the text is taken to be legible."""
    paper = around.paper
    if style.keys() & {"animation", "animation-name", "transition"}:  # it may be about to appear
        style = {
            name: style[name] for name in style.keys() - {"opacity", "visibility", "transform"}
        }
    is_placed = style.get("position") in ("absolute", "fixed")
    if (
        is_placed
        or style.keys() & {"text-shadow", "-webkit-text-stroke"}
        or "dark" in style.get("color-scheme", "")
    ):
        paper = None
    for name in ("background", "background-image"):
        if style.get(name, "none") not in ("none", "transparent", "initial", "inherit", "unset"):
            fill, opacity = _colour(style[name])
            paper = paper if opacity == 0 else fill if opacity == 1 else None
    colour, opacity = (
        _colour(style["color"])
        if style.get("color", "inherit") != "inherit"
        else (around.colour, 1)
    )
    size = style.get("font-size") or "".join(_SIZE_IN_FONT.findall(style.get("font", ""))[:1])
    if size.endswith("rem"):
        size = f"{_length(size[:-3], 1, '') * root_size}pt"
    visibility = style.get("visibility")
    is_clear = around.is_clear if visibility != "visible" else False
    is_faint = (opacity < _FAINTEST and paper is not None) or _length(
        style.get("opacity"), 1, ""
    ) < _FAINTEST
    return Look(
        colour=colour,
        paper=paper,
        size=_length(size, around.size, base=around.size)
        if size[:1] in "0123456789."
        else _USUAL_SIZE,
        is_off=around.is_off or style.get("display") == "none" or _is_out_of_sight(style),
        is_clear=is_clear or is_faint or visibility in ("hidden", "collapse"),
        font=style.get("font-family", around.font).strip("'\"").partition(",")[0].strip("'\""),
    )


def indent(style: Style) -> float | None:
    """`None` for a hanging indent."""
    return (
        None if _length(style.get("text-indent"), 0) < 0 else _length(style.get("margin-left"), 0)
    )


def _is_out_of_sight(style: Style) -> bool:
    is_placed = style.get("position", "static") != "static"
    shifts = ("margin-left", "margin-top", "text-indent", *(("left", "top") if is_placed else ()))
    sides = (
        ("width", "height", "max-width", "max-height")
        if style.get("overflow") in ("hidden", "clip")
        else ()
    )
    return (
        any(_length(style.get(name), 0) < -_OFF_THE_PAGE for name in shifts)
        or (is_placed and _length(style.get("right"), 0) > 4 * _OFF_THE_PAGE)
        or any(_length(style.get(name), 99, base=999) <= 1 for name in sides)
        or bool(re.fullmatch(r"rect\(([01](px)?[, ]*){4}\)", style.get("clip", "")))
        or bool(re.fullmatch(r"inset\((50|100)%\)|circle\(0(px|%)?\)", style.get("clip-path", "")))
        or bool(re.search(r"scale[xy]?\(0(\.0\d*)?[,)]", style.get("transform", "")))
    )


def _length(
    text: str | None, default: float, unit: str | None = None, base: float = _USUAL_SIZE
) -> float:
    """In points. With `unit` empty it is a plain number."""
    found = _LENGTH.match(text or "")
    if not found:
        return default
    if unit == "":
        return float(found[1]) / (100 if found[2] else 1)
    relative = {"em": base, "%": base / 100, "ex": base / 2}
    return float(found[1]) * (_POINTS | relative).get(found[2], _USUAL_SIZE)


@lru_cache(1024)
def _colour(text: str) -> tuple[Colour | None, float]:
    found = parse_color(text) or parse_color(f"#{text}")
    if not isinstance(found, tuple):
        return None, 1
    red, green, blue = (round(min(max(part, 0), 1) * 255) for part in found[:3])
    return (red, green, blue), found[3]


def _rules(parsed: Iterable[Any]) -> Iterator[tuple[str, list[_Declaration]]]:
    for rule in parsed:
        if rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            for selector in re.split(r",(?![^(\[]*[)\]])", tinycss2.serialize(rule.prelude)):
                if selector.strip():
                    yield selector.strip(), declarations
        elif rule.type == "at-rule" and rule.content:
            condition = tinycss2.serialize(rule.prelude)
            if rule.lower_at_keyword == "layer" or (
                rule.lower_at_keyword == "media" and is_for_screens(condition)
            ):
                yield from _rules(tinycss2.parse_rule_list(rule.content))


@lru_cache(4096)
def _inline(text: str) -> list[_Declaration]:
    return _declarations(text) if text else []


def _declarations(content: Any) -> list[_Declaration]:
    found = []
    for item in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        if item.type == "declaration":
            name = item.lower_name.replace("background-color", "background")
            text = tinycss2.serialize(
                token for token in item.value if token.type != "comment"
            ).strip()
            if name in _FOLLOWED:
                found.append(
                    (item.important, name, text if name == "font-family" else text.lower())
                )
    return found


def _specificity(selector: str) -> tuple[int, ...]:
    return tuple(len(re.findall(kind, selector)) for kind in ("#", r"[.\[:]", r"(?:^|[\s>+~])\w"))
