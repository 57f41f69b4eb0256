"""What was typed into a PDF's fields and boxes, and the files that it carries."""

import ctypes
import re
import struct
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from copytrail.reading.formats.composer import Look
from copytrail.reading.formats.pdf.pieces import Page, Piece

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TYPED_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX)
_PASSWORD_FIELD = 1 << 13
_SIZE = re.compile(r"([\d.]+)\s+Tf")
_WHITE = re.compile(r"(?<![\d.])(1(\.0*)?\s+g|(1(\.0*)?\s+){3}rg)\b")


def _annotations(page: pdfium.PdfPage) -> Iterator[Any]:
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, number):
            yield annotation
            raw.FPDFPage_CloseAnnot(annotation)


def _string(get: Callable[..., int], *arguments: object) -> str:
    buffer = ctypes.create_string_buffer(get(*arguments, None, 0))
    get(*arguments, ctypes.cast(buffer, ctypes.POINTER(ctypes.c_ushort)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def take_typed_text(pdf: pdfium.PdfDocument, page: pdfium.PdfPage) -> Page:
    """It also hides those annotations, so that their text is not read again from the picture.

    Comments are a reviewer's, and are not read.
    """
    found, (page_left, page_bottom, page_right, page_top) = Page([]), page.get_bbox()
    for annotation in _annotations(page):
        kind, form = raw.FPDFAnnot_GetSubtype(annotation), pdf.formenv
        if kind == raw.FPDF_ANNOT_FREETEXT:
            text = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        elif (
            kind == raw.FPDF_ANNOT_WIDGET
            and form
            and raw.FPDFAnnot_GetFormFieldType(form, annotation) in _TYPED_FIELDS
            and not raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD_FIELD
        ):
            text = _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
        else:
            continue
        rect, flags = raw.FS_RECTF(), raw.FPDFAnnot_GetFlags(annotation)
        raw.FPDFAnnot_GetRect(annotation, rect)
        left, right = (
            max(page_left, min(rect.left, rect.right)),
            min(page_right, max(rect.left, rect.right)),
        )
        bottom, top = (
            max(page_bottom, min(rect.top, rect.bottom)),
            min(page_top, max(rect.top, rect.bottom)),
        )
        style = _string(raw.FPDFAnnot_GetStringValue, annotation, b"DA")
        size = float(stated[1]) if (stated := _SIZE.search(style)) and stated[1].strip("0.") else 10
        is_white = bool(_WHITE.search(style)) and not _shows_anything(
            page, (left, bottom, right, top)
        )
        if (
            flags & _UNSEEN
            or min(right - left, top - bottom) < 3
            or is_white
            or not Look(size=size).is_seen
        ):
            found.hidden.append(text)
        else:
            found.pieces += _lines(text, size, left, bottom, right, top)
        raw.FPDFAnnot_SetFlags(annotation, flags | raw.FPDF_ANNOT_FLAG_HIDDEN)
    return found


def _shows_anything(page: pdfium.PdfPage, box: tuple[float, float, float, float]) -> bool:
    crop = [abs(side - edge) for side, edge in zip(box, page.get_bbox(), strict=True)]
    return box[2] - box[0] > 3 < box[3] - box[1] and min(bytes(page.render(crop=crop).buffer)) < 200


def _lines(
    text: str, size: float, left: float, bottom: float, right: float, top: float
) -> Iterator[Piece]:
    """Laid out roughly as a viewer does, and shrunk into the box if it would have to scroll."""
    width = max(10, round((right - left) / (0.5 * size)))
    lines = [
        line
        for part in text.splitlines()
        for line in textwrap.wrap(
            " ".join(part.split()), width, break_long_words=False, break_on_hyphens=False
        )
    ]
    step = min(1.2 * size, (top - bottom) / max(len(lines), 1))
    for number, line in enumerate(lines, 1):
        per_letter, at, boxes = (right - left) / max(width, len(line)), left, b""
        for word in line.split(" "):
            boxes += struct.pack(
                "4f",
                at,
                top - number * step,
                at + len(word) * per_letter,
                top - (number - 1) * step,
            )
            at += (len(word) + 1) * per_letter
        yield Piece(line, left, at - per_letter, (number - 0.2) * step - top, step / 1.2, boxes)


def attached_to(page: pdfium.PdfPage, pdf: pdfium.PdfDocument) -> Iterator[tuple[str, bytes]]:
    for annotation in _annotations(page):
        is_file = raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_FILEATTACHMENT
        if is_file and (handle := raw.FPDFAnnot_GetFileAttachment(annotation)):
            yield content_of(pdfium.PdfAttachment(handle, pdf))


def content_of(attachment: pdfium.PdfAttachment) -> tuple[str, bytes]:
    try:
        return attachment.get_name(), bytes(attachment.get_data())
    except pdfium.PdfiumError:
        return attachment.get_name(), b""
