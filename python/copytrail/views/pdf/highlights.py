"""Marks the findings on a PDF's own pages."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from statistics import median

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from copytrail.model.boxes import Box
from copytrail.model.report import Finding, Report
from copytrail.model.score import finding_labels
from copytrail.views.pdf.colours import INKS, WASHES

# In points.
_LABEL_SIZE, _LABEL_GAP = 7.0, 3.0
_DIGIT_WIDTH = 0.56 * _LABEL_SIZE


def add_highlights(pdf: pdfium.PdfDocument, first_page: int, report: Report) -> None:
    by_page: defaultdict[int, list[tuple[str, Finding, list[Box]]]] = defaultdict(list)
    labelled = zip(finding_labels(report), report.findings, strict=True)
    for label, finding in sorted(labelled, key=lambda pair: pair[1].start):
        for number, own in groupby(_boxes(report, finding), lambda box: box.page):
            by_page[number].append((label, finding, list(own)))
    for number, findings in by_page.items():
        page = pdf[first_page + number - 1]
        taken: list[tuple[float, float]] = []
        for label, finding, boxes in findings:
            colour = (finding.source_index + 1) % len(INKS)
            _highlight(page, list(_lines(report.text, boxes)), WASHES[colour], f"Finding {label}")
            _write(pdf, page, label, INKS[colour], _label_place(report, boxes[0], label, taken))
        page.gen_content()
        page.render(0.05)  # PDFium makes a highlight's appearance when it first draws it
        page.close()


def _boxes(report: Report, finding: Finding) -> Iterator[Box]:
    """Of the words that count, and not of the writer's own between them."""
    pieces = (piece for s in report.sources for p in s.passages for piece in p.pieces)
    spans = {
        (piece.start, piece.end)
        for piece in pieces
        if piece.start < finding.end and finding.start < piece.end
    }
    aside = [
        item for item in report.set_aside if item.start < finding.end and finding.start < item.end
    ]
    for box in report.boxes.within(report.text, finding.start, finding.end):
        is_aside = any(item.start <= box.start and box.end <= item.end + 2 for item in aside)
        if not is_aside and any(start < box.end and box.start < end for start, end in spans):
            yield box


def _lines(text: str, boxes: list[Box]) -> Iterator[Box]:
    """Neighbouring words as one box."""
    height = median(box.top - box.bottom for box in boxes)
    if median(box.right - box.left for box in boxes) > height:
        # The box of a mathematical sign can reach over several lines.
        boxes = [box for box in boxes if box.top - box.bottom <= 2 * height]
    line = boxes[0]
    for box in boxes[1:]:
        gap = max(
            box.left - line.right,
            line.left - box.right,
            box.bottom - line.top,
            line.bottom - box.top,
        )
        if text[line.end : box.start] == " " and gap < min(box.top - box.bottom, 12):
            corners = (*map(min, line[3:5], box[3:5]), *map(max, line[5:], box[5:]))
            line = Box(line.start, box.end, line.page, *corners)
        else:
            yield line
            line = box
    yield line


def _highlight(page: pdfium.PdfPage, lines: list[Box], colour: tuple[int, ...], note: str) -> None:
    annotation = raw.FPDFPage_CreateAnnot(page, raw.FPDF_ANNOT_HIGHLIGHT)
    for *_, left, bottom, right, top in lines:
        corners = raw.FS_QUADPOINTSF(left, top, right, top, left, bottom, right, bottom)
        raw.FPDFAnnot_AppendAttachmentPoints(annotation, corners)
    _, _, _, lefts, bottoms, rights, tops = zip(*lines, strict=True)
    raw.FPDFAnnot_SetRect(
        annotation, raw.FS_RECTF(min(lefts), max(tops), max(rights), min(bottoms))
    )
    raw.FPDFAnnot_SetColor(annotation, raw.FPDFANNOT_COLORTYPE_Color, *colour, 255)
    raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT)
    raw.FPDFAnnot_SetStringValue(annotation, b"Contents", _wide(note))
    raw.FPDFPage_CloseAnnot(annotation)


def _label_place(
    report: Report, first: Box, label: str, taken: list[tuple[float, float]]
) -> tuple[float, float]:
    """In the margin beside the finding's first line, clear of the labels that are there."""
    line_start = report.text.rfind("\n", 0, first.start) + 1
    line = [first, *report.boxes.within(report.text, line_start, first.end)]
    left = min(box.left for box in line if box.page == first.page)
    x, y = max(1.0, left - _LABEL_GAP - _DIGIT_WIDTH * (len(label) - 0.5)), first.bottom + 2.5
    while any(abs(x - other[0]) < 20 and abs(y - other[1]) < _LABEL_SIZE for other in taken):
        y -= _LABEL_SIZE
    taken.append((x, y))
    return x, y


def _write(
    pdf: pdfium.PdfDocument,
    page: pdfium.PdfPage,
    text: str,
    colour: tuple[int, ...],
    at: tuple[float, float],
) -> None:
    label = raw.FPDFPageObj_NewTextObj(pdf, b"Helvetica-Bold", _LABEL_SIZE)
    raw.FPDFText_SetText(label, _wide(text))
    raw.FPDFPageObj_SetFillColor(label, *colour, 255)
    raw.FPDFPageObj_Transform(label, 1, 0, 0, 1, *at)
    raw.FPDFPage_InsertObject(page, label)


def _wide(text: str) -> "ctypes.Array[ctypes.c_ushort]":
    return (ctypes.c_ushort * (len(text) + 1))(*map(ord, text))
