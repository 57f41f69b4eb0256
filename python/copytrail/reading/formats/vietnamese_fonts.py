"""Vietnamese as it was typed before Unicode, in fonts that draw other letters for Latin-1's."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

_TCVN3_FONT = re.compile(r"(?:\w{6}\+)?(?:\.Vn|Vn(?:Time|Arial))", re.IGNORECASE)
_VNI_FONT = re.compile(r"(?:\w{6}\+)?VNI[- ]", re.IGNORECASE)

_TCVN3 = str.maketrans(
    "¡¢£¤¥¦§¨©ª«¬\xad®µ¶·¸¹»¼½¾ÆÇÈÉÊËÌÎÏÐÑÒÓÔÕÖ×ØÜÝÞßáâãäåæçèéêëìíîïñòóôõö÷øùúûüýþ\u03bc\u2212",
    "ĂÂÊÔƠƯĐăâêôơưđàảãáạằẳẵắặầẩẫấậèẻẽéẹềểễếệìỉĩíịòỏõóọồổỗốộờởỡớợùủũúụừửữứựỳỷỹýỵàư",
)
# VNI puts a second character after a vowel for its marks, and has some letters of its own.
_TONES = ("\u0301", "\u0300", "\u0309", "\u0303", "\u0323")
_VNI_SMALL = {
    **dict(zip("ùøûõï", _TONES, strict=True)),
    **{key: f"\u0302{tone}" for key, tone in zip("áàåãäâ", (*_TONES, ""), strict=True)},
    **{key: f"\u0306{tone}" for key, tone in zip("éèúüëê", (*_TONES, ""), strict=True)},
    **dict(zip("ôöñæóòî", "ơưđỉĩịỵ", strict=True)),
}
_VNI = str.maketrans(_VNI_SMALL | {key.upper(): value.upper() for key, value in _VNI_SMALL.items()})
# A text that has been converted may have kept its font's name.
_ONLY_IN_UNICODE = re.compile("[ăđơưĂĐƠƯ\u1ea0-\u1ef9]")


@lru_cache(256)
def converter(font: str) -> Callable[[str], str] | None:
    """From a text in such a font to Unicode, or `None` for any other font."""
    if _TCVN3_FONT.match(font):
        return _from_tcvn3_capitals if font.endswith("H") else _from_tcvn3
    return _from_vni if _VNI_FONT.match(font) else None


def _from_tcvn3(text: str) -> str:
    return text if _ONLY_IN_UNICODE.search(text) else text.translate(_TCVN3)


def _from_tcvn3_capitals(text: str) -> str:
    return _from_tcvn3(text).upper()


def _from_vni(text: str) -> str:
    if _ONLY_IN_UNICODE.search(text):
        return text
    return unicodedata.normalize("NFC", text.translate(_VNI))
