"""PDF, through PDFium: what shows on each page, in the order in which a person reads it."""

import os
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from copytrail.reading.formats import PASSWORD, UnreadableError
from copytrail.reading.formats.composer import Composer
from copytrail.reading.formats.pdf.annotations import attached_to, content_of
from copytrail.reading.formats.pdf.furniture import without_furniture
from copytrail.reading.formats.pdf.order import columns
from copytrail.reading.formats.pdf.pages import by_direction, read_page
from copytrail.reading.formats.pdf.paragraphs import Paragraphs
from copytrail.reading.formats.pdf.pieces import Page, runs_leftward, usual_size

# Each page that waits for OCR holds a picture of several megabytes.
_MOST_WAITING = min(os.cpu_count() or 1, 4)
_MOST_STEPS = 12


def extract(data: bytes, composer: Composer) -> None:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError(PASSWORD) from error
        raise UnreadableError("is a damaged PDF, perhaps cut short") from error
    with pdf:
        pdf.init_forms()
        attached = [content_of(pdf.get_attachment(n)) for n in range(pdf.count_attachments())]
        pages = _read_pages(pdf, composer, attached)
        if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
            composer.lost("the contents of an XFA form; print it to a new PDF")
    start = composer.position
    _write(pages, composer)
    for name, content in dict.fromkeys(attached):
        composer.embed(content, name, "an attached file")
    unread = [n for n, page in enumerate(pages, 1) if page.is_unread or page.is_picture]
    typed = [page for page in pages if page.pieces and not page.is_picture]
    if unread and not (typed or attached and composer.position > start):  # noqa: RUF021
        raise UnreadableError(f"is a scan or has a garbled text layer; {composer.ocr.remedy}")
    if unread:
        what = f"pictures or garbled text on {_page_list(unread)} of {len(pages)}"
        composer.note("needs-ocr", f"Not checked: {what}; {composer.ocr.remedy}.")
    if recognised := [n for n, page in enumerate(pages, 1) if page.is_recognised]:
        what = f"text on {_page_list(recognised)} of {len(pages)}"
        composer.note("ocr", f"Read by OCR, which can misread words: {what}.")


def _read_pages(
    pdf: pdfium.PdfDocument, composer: Composer, attached: list[tuple[str, bytes]]
) -> list[Page]:
    pages: list[Page | Future[Page]] = []
    with ThreadPoolExecutor(_MOST_WAITING) as pool:
        waiting: list[Future[Page]] = []
        for number in range(len(pdf)):
            try:
                page = pdf[number]
            except pdfium.PdfiumError as error:
                cause = f"is a damaged PDF: page {number + 1} cannot be opened"
                raise UnreadableError(cause) from error
            attached += attached_to(page, pdf)
            found = read_page(pdf, page, composer)
            page.close()
            if not isinstance(found, Page):
                if len(waiting) >= _MOST_WAITING:
                    waiting.pop(0).result()
                waiting.append(pool.submit(found))
            pages.append(found if isinstance(found, Page) else waiting[-1])
    return [page if isinstance(page, Page) else page.result() for page in pages]


def _write(pages: Sequence[Page], composer: Composer) -> None:
    for page in pages:
        by_direction(page)
    size = usual_size(piece for page in pages for piece in page.pieces)
    without_furniture(pages, size)
    paragraphs = Paragraphs(composer, size)
    for number, page in enumerate(pages):
        composer.start_page()
        page.asides.sort(key=lambda piece: piece.direction)
        turned = (list(own) for _, own in groupby(page.asides, lambda piece: piece.direction))
        for pieces in (page.pieces, *turned):
            leftward = runs_leftward(pieces)
            for rows in columns(pieces, usual_size(pieces), leftward):
                paragraphs.write(rows, leftward)
        paragraphs.end_page()
        for text in page.hidden:
            if not _is_uncovered(text, pages[number + 1 : number + _MOST_STEPS]):
                composer.hide(text)


def _is_uncovered(hidden: str, following: Sequence[Page]) -> bool:
    """A slide that is shown step by step has its later lines on every page."""
    start = re.sub(r"[\W\d]", "", hidden)[:40]
    shown = ("".join(piece.text for piece in page.pieces) for page in following)
    return len(start) > 8 and any(start in re.sub(r"[\W\d]", "", text) for text in shown)


def _page_list(numbers: Iterable[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda x: x[1] - x[0])]
    shown = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"page {shown}" if shown.isdecimal() else f"pages {shown}"
