"""A PDF for the record: a summary, and then the document with numbered highlights."""

import io
import threading

import pypdfium2 as pdfium

from copytrail.errors import InputError
from copytrail.model.document import digest_of
from copytrail.model.report import PDF_MARK, Report
from copytrail.model.score import Review
from copytrail.views.pdf.highlights import add_highlights
from copytrail.views.pdf.typeset import typeset

_PDFIUM_MARK = b"\n%\xa1\xb3\xc5\xd7"
# PDFium takes one thread at a time.
_pdfium = threading.Lock()


def report_pdf(
    report: Report,
    original: bytes | None,
    *,
    anonymise: bool = False,
    review: Review | None = None,
) -> bytes:
    if not report.text:
        raise InputError("a PDF needs the report's text, which only to_dict(full=True) holds")
    if original is not None and digest_of(original) != report.file_digest:
        raise InputError(f"{report.document} has changed since it was checked")
    review = review or Review()
    has_pages = original is not None and bool(report.boxes.starts)
    parts = [typeset(report, anonymise, "summary" if has_pages else "all", review)]
    if has_pages and report.findings:
        parts.append(typeset(report, anonymise, "findings", review))
    with _pdfium, pdfium.PdfDocument(parts[0]) as record:
        if has_pages:
            first = len(record)
            # Only its pages are taken, and none of its scripts or attachments.
            for data in (original, *parts[1:]):
                with pdfium.PdfDocument(data) as part:
                    record.import_pages(part)
            add_highlights(record, first, report)
        saved = io.BytesIO()
        record.save(saved)
    return saved.getvalue().replace(_PDFIUM_MARK, PDF_MARK, 1)
