"""What word processors have in common, whichever format they save in."""

import re

from copytrail.model.details import BlockKind
from copytrail.reading.formats.composer import WHITE, Colour, Composer, Look

LONGEST_RUNNING_HEADER = 400
"""In characters. A longer header or footer is read, once."""

# Files hold the built-in styles under their English names, in whatever language they are shown.
_STYLES: dict[BlockKind, str] = {
    "heading": r"heading ?\d|(sub)?title|(toc|contents|bibliography) heading",
    "quotation": r"(intense |block ?|long |display )?(quote|quotations?)|block text|extract",
    "contents": r"(toc|contents) \d+|table of figures",
    "code": r"html preformatted|preformatted text|(source )?code",
}
_PICTURE_FONT = re.compile("wingdings|webdings|dingbats|marlett|mt extra", re.IGNORECASE)
_GREEK = dict(zip("abgdezhqiklmnxoprstufcyw", "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
_SYMBOL = _GREEK | {key.upper(): letter.upper() for key, letter in _GREEK.items()}
# Word 97 has no ruby or enclosed characters, and draws them with an equation.
_OVERSTRUCK = re.compile(r"\s*EQ\b.*\\o(?:\\a\w|\s)*\(.*\)[,;](.*)\)\s*", re.IGNORECASE | re.DOTALL)
_BUTTON = re.compile(r"\s*(?:MACRO|GOTO)BUTTON\s+\S+\s(.*)", re.IGNORECASE | re.DOTALL)


def kind_of_style(name: str) -> BlockKind | None:
    return next((kind for kind, names in _STYLES.items() if re.fullmatch(names, name, re.I)), None)


def symbol(font: str, code: int) -> str:
    """What "Insert symbol" shows."""
    character = chr(code & 0xFF if code >> 8 == 0xF0 else code)
    if font.lower() == "symbol":
        return _SYMBOL.get(character, " ")
    return " " if _PICTURE_FONT.search(font) else character


def shaded(
    fill: Colour | None, ink: Colour | None, share: float, under: Colour | None
) -> Colour | None:
    """The paper under a pattern whose ink covers that share of the fill."""
    if share <= 0:
        return fill or under
    pairs = zip(fill or WHITE, ink or (0, 0, 0), strict=True)
    red, green, blue = (round(x + (y - x) * min(share, 1)) for x, y in pairs)
    return red, green, blue


class Fields:
    """Writes the results of Word's fields, and not their codes."""

    def __init__(self, composer: Composer) -> None:
        self._composer = composer
        self._codes: list[str | None] = []
        """For each open field its code so far, or `None` once its result has begun."""

    @property
    def is_in_code(self) -> bool:
        return any(code is not None for code in self._codes)

    def begin(self) -> None:
        self._codes.append("")

    def end_code(self, look: Look) -> None:
        if self._codes and (code := self._codes[-1]) is not None:
            self._codes[-1] = None
            if shown := _OVERSTRUCK.fullmatch(code) or _BUTTON.fullmatch(code):
                self.write(shown[1], look)

    def end(self, look: Look) -> None:
        self.end_code(look)
        del self._codes[-1:]

    def write(self, text: str, look: Look) -> None:
        if not self.is_in_code:
            self._composer.write(text, look)
        elif self._codes[-1] is not None:
            self._codes[-1] += text
