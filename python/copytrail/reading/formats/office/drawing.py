"""Colours and fills of the shapes in Word and PowerPoint files."""

import colorsys
from xml.etree.ElementTree import Element

from copytrail.reading.formats.composer import WHITE, Colour, colour_of
from copytrail.reading.formats.office.xml import number, value

_USUAL_ROLES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_WHOLE = 100_000
_FAINTEST = 0.1 * _WHOLE


class Theme:
    def __init__(self, theme: Element, roles: dict[str, str] | None = None) -> None:
        self._roles = roles or _USUAL_ROLES
        self._colours = {
            entry.tag.removeprefix("a_"): colour_of(
                value(entry, "*", "lastClr") or value(entry, "*")
            )
            for entry in theme.iterfind("a_themeElements/a_clrScheme/*")
        }

    def named(self, name: str) -> Colour | None:
        return self._colours.get(self._roles.get(name, name))

    def colour(self, holder: Element | None) -> Colour | None:
        """`None` if there is none, or if it is changed in a way that is not followed."""
        if holder is None or not len(holder):
            return None
        given, name = holder[0], holder[0].get("val", "")
        colour = (
            self.named(name)
            if given.tag == "a_schemeClr"
            else colour_of(given.get("lastClr", name))
        )
        colour = WHITE if name == "white" else colour
        if colour is None or any(change.tag not in ("a_lumMod", "a_lumOff") for change in given):
            return None
        hue, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in colour))
        light = light * number(value(given, "a_lumMod"), _WHOLE) + number(value(given, "a_lumOff"))
        parts = colorsys.hls_to_rgb(hue, min(light / _WHOLE, 1), saturation)
        red, green, blue = (round(part * 255) for part in parts)
        return red, green, blue

    def fill(self, properties: Element | None, under: Colour | None) -> Colour | None:
        for fill in () if properties is None else properties:
            if fill.tag == "a_solidFill":
                return self.colour(fill)
            if fill.tag in ("a_gradFill", "a_blipFill", "a_pattFill", "a_grpFill"):
                return None
        return under


def is_transparent(properties: Element) -> bool:
    """Of a run's letters. Those with an outline can be read without a fill."""
    if properties.find("a_ln/a_solidFill") is not None:
        return False
    opacity = number(value(properties, "a_solidFill/*/a_alpha"), _WHOLE)
    return properties.find("a_noFill") is not None or opacity < _FAINTEST
