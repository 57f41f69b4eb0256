"""PDF, through PDFium."""

import re
from collections import Counter
from itertools import accumulate, groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from copytrail.model.details import Layout
from copytrail.model.notice import Notice
from copytrail.reading.formats import PASSWORD, Extracted, UnreadableError

# PDFium's marks for a hyphen at the end of a line.
_LINE_END_HYPHEN = re.compile("[\x02\ufffe](?:\r?\n)?")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_EDGE_LINES = 3
_LONGEST_HEADER = 150
# A scanner's stamp, or a typed name and course, has fewer characters than this.
_STAMP = 300


def extract(data: bytes) -> Extracted:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError(PASSWORD) from error
        raise UnreadableError("is a damaged PDF, perhaps cut short") from error
    with pdf:
        read = [_read_page(pdf, number) for number in range(len(pdf))]
    pages = _without_running_lines([lines for lines, _ in read])
    garbled = [number for number, (_, state) in enumerate(read, 1) if state == "garbled"]
    empty = [
        number
        for number, lines in enumerate(pages, 1)
        if not lines or read[number - 1][1] == "image"
    ]
    if len(empty) == len(pages):
        raise UnreadableError("has no text layer: it is a scan or only images; run OCR on it first")
    if 2 * len(garbled) > len(pages) - len(empty):
        raise UnreadableError("has a garbled text layer; run OCR on it, or export it again")
    problems = {"little or no text (blank or scanned)": empty, "a garbled text layer": garbled}
    notes = [
        Notice(
            "partly-read", f"Not checked, with {problem}: {_page_list(numbers)} of {len(pages)}."
        )
        for problem, numbers in problems.items()
        if numbers
    ]
    texts = [
        "" if n in garbled else "".join(f"{line}\n" for line in p) for n, p in enumerate(pages, 1)
    ]
    layout = Layout(pages=(0, *accumulate(map(len, texts[:-1]))))
    return Extracted("".join(texts), layout, tuple(notes))


def _read_page(pdf: pdfium.PdfDocument, number: int) -> tuple[list[str], str]:
    """A page's lines, and `image`, `garbled` or `text`. Text outside the page is left out."""
    try:
        page = pdf[number]
        layer = page.get_textpage()
    except pdfium.PdfiumError as error:
        raise UnreadableError(f"is a damaged PDF: page {number + 1} cannot be opened") from error
    text = layer.get_text_range(errors="replace")
    bounded = layer.get_text_bounded(errors="replace")
    if len("".join(bounded.split())) < 0.9 * len("".join(text.split())):
        text = bounded
    text = _LINE_END_HYPHEN.sub("-\n", text)
    is_image = len(text) < _STAMP and _is_mostly_image(page)
    state = "image" if is_image else "garbled" if _is_garbled(text, layer) else "text"
    page.close()
    return [line.strip() for line in text.splitlines() if line.strip()], state


def _is_mostly_image(page: pdfium.PdfPage) -> bool:
    """And not one that OCR has read, which leaves its text there to be found but not seen."""
    texts = page.get_objects([raw.FPDF_PAGEOBJ_TEXT])
    if raw.FPDF_TEXTRENDERMODE_INVISIBLE in map(raw.FPDFTextObj_GetTextRenderMode, texts):
        return False
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return bool(2 * sum((b[2] - b[0]) * (b[3] - b[1]) for b in bounds) > width * height)


def _is_garbled(text: str, layer: pdfium.PdfTextPage) -> bool:
    shown = "".join(text.split())
    if 10 * len(_NOT_TEXT.findall(shown)) > len(shown):
        return True
    # Fonts without a Unicode map give their raw codes. In old TeX output those still read well.
    sample = range(0, layer.count_chars(), 1 + layer.count_chars() // 100)
    if 2 * sum(raw.FPDFText_HasUnicodeMapError(layer, at) == 1 for at in sample) <= len(sample):
        return False
    return 5 * len(re.findall("[aeiou]", shown, re.IGNORECASE)) < len(shown)


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """Drops the headers, footers and page numbers that would interrupt a passage."""

    def patterns(line: str, page: int) -> set[str]:
        """What recurs if the line is constant, or if one of its numbers counts the pages."""
        numbers = re.finditer(r"(?<!\d)\d{1,6}(?!\d)", line)
        counting = (f"{line[: n.start()]}\0{int(n[0]) - page}\0{line[n.end() :]}" for n in numbers)
        return {line, *counting} if len(line) <= _LONGEST_HEADER else set()

    counts: Counter[str] = Counter()
    for page, lines in enumerate(pages):
        outer = lines[:_EDGE_LINES] + lines[-_EDGE_LINES:]
        counts.update({found for line in outer for found in patterns(line, page)})
    # A third, since odd and even pages may have different headers and the first has none.
    running = {found for found, count in counts.items() if count >= max(2, len(pages) / 3)}

    def peel(lines: list[str], page: int) -> list[str]:
        outer = [bool(patterns(line, page) & running) for line in lines[:_EDGE_LINES]]
        return lines[[*outer, False].index(False) :]

    peeled = [peel(peel(lines, page)[::-1], page)[::-1] for page, lines in enumerate(pages)]
    # Short pages that repeat each other are content.
    return peeled if any(peeled) else pages


def _page_list(numbers: list[int]) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda x: x[1] - x[0]))
    shown = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"page{'s' if len(numbers) > 1 else ''} {shown}"
