"""One page of a PDF, from PDFium and where need be from OCR."""

import cmath
import ctypes
import math
import re
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from copytrail import _native
from copytrail.reading.formats.composer import Composer
from copytrail.reading.formats.pdf.annotations import take_typed_text
from copytrail.reading.formats.pdf.pieces import Page, Piece
from copytrail.reading.formats.vietnamese_fonts import converter

if TYPE_CHECKING:
    from copytrail.reading.formats.ocr import Recognised

# In pixels along a page's longer side: enough to tell whether a word shows, and enough for OCR.
_PREVIEW, _FOR_OCR = 800, 3300
_LARGEST_PREVIEW = 2000
_NOT_TEXT = re.compile("[\ue000-\uf8ff\ufffd]")
_EAST_ASIAN = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3]")
_LONG_WORD = re.compile(r"\b[a-z]{4,}\b")
_VOWELS = frozenset("aeiouy")
_FEWEST_WORDS = 25
# A scanner's stamp, or a typed name and course, has fewer characters than this.
_STAMP = 300
# In points. Such letters over a picture are a cover or a slide.
_DISPLAY_TYPE = 18
# The shares of a page with other ink, beyond which it is not blank, and is mostly a picture.
_NOT_BLANK, _MOSTLY_PICTURE = 0.004, 0.5

Rect = tuple[float, float, float, float]


@cache
def _reader() -> _native.PageReader:
    return _native.PageReader(lambda name: ctypes.cast(getattr(raw, name), ctypes.c_void_p).value)


def read_page(
    pdf: pdfium.PdfDocument, page: pdfium.PdfPage, composer: Composer
) -> Callable[[], Page] | Page:
    """The page, or the OCR that is still to be done for it. That needs no PDFium."""
    turn = page.get_rotation()
    page.set_rotation(0)
    shown, typed = page.get_bbox(), take_typed_text(pdf, page)
    longest = max(page.get_size())
    scale = min(max(1, _PREVIEW / longest), _LARGEST_PREVIEW / longest)
    preview = page.render(
        scale, rev_byteorder=True, force_bitmap_format=raw.FPDFBitmap_BGR, may_draw_forms=False
    )
    handle = ctypes.cast(page.raw, ctypes.c_void_p).value or 0
    found = _reader().read(
        handle,
        shown=shown,
        pixels=bytes(preview.buffer),
        width=preview.width,
        stride=preview.stride,
    )
    pieces = list(map(_piece, found.fragments))
    is_garbled = _is_garbled(" ".join(piece.text for piece in pieces), found.unmapped_share)
    pieces = [] if is_garbled else pieces
    result = Page(pieces + typed.pieces, hidden=typed.hidden + ([] if is_garbled else found.hidden))
    length = sum(len(piece.text) for piece in pieces)
    is_stamp = length < _STAMP and all(piece.size < _DISPLAY_TYPE for piece in pieces)
    is_bare = is_stamp and found.pictured_share > _NOT_BLANK and _is_mostly_image(page)
    result.is_picture = is_bare or (not length and found.pictured_share > _NOT_BLANK)
    shows_text = is_garbled or found.has_pictured_text
    if not ((shows_text or result.is_picture) and composer.ocr.is_usable):
        result.is_unread = shows_text
        return result

    scale = _FOR_OCR / longest
    image = page.render(scale, grayscale=True, may_draw_forms=False).to_pil().copy()
    for piece in pieces:
        for left, bottom, right, top in struct.iter_unpack("4f", piece.boxes):
            corners = left - shown[0], shown[3] - top, right - shown[0], shown[3] - bottom
            image.paste(255, [round(at * scale) for at in corners])

    def with_ocr() -> Page:
        recognised = composer.recognise(image.rotate(-turn, expand=True))
        assert recognised
        lines = list(_recognised_pieces(recognised, (recognised.turn - turn) % 360, scale, shown))
        result.pieces += lines
        result.is_recognised, result.is_picture = bool(lines), result.is_picture and not lines
        result.is_unread = recognised.is_incomplete or (is_garbled and not lines)
        return result

    return with_ocr


def by_direction(page: Page) -> None:
    """Numbers the pieces, and sets apart those that run another way than most."""
    lengths: Counter[int] = Counter()
    for number, piece in enumerate(page.pieces):
        piece.number = number
        # A tiled watermark can have more letters than a short page.
        lengths[piece.direction] += len(piece.text) * (1 if piece.direction % 90 else 20)
    main = max(lengths, key=lengths.__getitem__, default=0)
    page.asides = [piece for piece in page.pieces if piece.direction != main]
    page.pieces = [piece for piece in page.pieces if piece.direction == main]


def _piece(found: _native.Fragment) -> Piece:
    convert = converter(found.font)
    text = convert(found.text) if convert else found.text
    place = found.left, found.right, found.baseline, found.size, found.boxes
    return Piece(text, *place, found.direction, found.font, found.is_faint)


def _is_garbled(text: str, unmapped_share: float) -> bool:
    if 10 * len(_NOT_TEXT.findall(text)) > max(len(text), 100):
        return True
    # A font that names the wrong letters makes words that nobody could say.
    words = _LONG_WORD.findall(text)
    if len(words) >= _FEWEST_WORDS and 8 * sum(map(_VOWELS.isdisjoint, words)) > len(words):
        return True
    if unmapped_share <= 0.5:
        return False
    # Fonts without a Unicode map give their raw codes, which may be ASCII's or Unicode's own.
    is_latin = 6 * len(re.findall("[aeiou]", text, re.IGNORECASE)) >= len(text)
    return (
        not is_latin and 10 * len(_EAST_ASIAN.findall(text)) < 9 * sum(map(str.isalpha, text)) + 1
    )


def _is_mostly_image(page: pdfium.PdfPage) -> bool:
    """And not one that OCR has read, which leaves its text there to be found but not seen."""
    texts = page.get_objects([raw.FPDF_PAGEOBJ_TEXT])
    if raw.FPDF_TEXTRENDERMODE_INVISIBLE in map(raw.FPDFTextObj_GetTextRenderMode, texts):
        return False
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return bool(
        sum((b[2] - b[0]) * (b[3] - b[1]) for b in bounds) > _MOSTLY_PICTURE * width * height
    )


def _recognised_pieces(
    found: "Recognised", turn: int, scale: float, shown: Rect
) -> Iterator[Piece]:
    """`turn` is how far the page was turned counter-clockwise for its text to be upright."""
    direction = -turn % 360
    cos, sin = (round(f(math.radians(direction))) for f in (math.cos, math.sin))
    page = [(x, y) for x in shown[::2] for y in shown[1::2]]
    # Where the picture's top left corner is, in the frame in which the text runs along x.
    x0, y0 = min(x * cos + y * sin for x, y in page), min(x * sin - y * cos for x, y in page)
    sides = shown[2] - shown[0], shown[3] - shown[1]
    middle = complex(*(sides[::-1] if turn % 180 else sides)) / 2
    for paragraph in found.paragraphs:
        heights = sorted(word.bottom - word.top for word in paragraph.words)
        size = round(heights[len(heights) * 3 // 4] / scale / 0.8)
        for line in paragraph.lines:
            boxes = b""
            for word in line:
                corners = complex(word.left, word.top), complex(word.right, word.bottom)
                # Back to where it stood before the picture was straightened.
                shift = (sum(corners) / 2 / scale - middle) * (
                    cmath.rect(1, math.radians(found.slant)) - 1
                )
                moved = (corner / scale + shift for corner in corners)
                ends = [(x0 + point.real, y0 + point.imag) for point in moved]
                xs, ys = (
                    sorted(x * cos + y * sin for x, y in ends),
                    sorted(x * sin - y * cos for x, y in ends),
                )
                boxes += struct.pack("4f", xs[0], ys[0], xs[1], ys[1])
            left, right = min(word.left for word in line), max(word.right for word in line)
            baseline = sorted(word.bottom for word in line)[len(line) // 3]
            text = " ".join(word.text for word in line)
            place = x0 + left / scale, x0 + right / scale, y0 + baseline / scale
            yield Piece(text, *place, max(size, 4), boxes, direction, is_recognised=True)
