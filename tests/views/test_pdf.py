"""The PDF for the record."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

import copytrail
import pypdfium2 as pdfium
import pypdfium2.raw as raw
import pytest
from copytrail import Document
from copytrail.model.score import Review
from copytrail.views.pdf import report_pdf
from texts import P, Q, Z, around, prose

PAPER = Path(__file__).parents[1] / "reading/tex/paper.pdf"


def texts(data):
    return [page.get_textpage().get_text_range() for page in pdfium.PdfDocument(data)]


def letters(text):
    return Counter(re.findall("[a-z]", text.lower()))


def highlighted(data):
    """The letters whose middles lie under a highlight."""
    found = ""
    for page in pdfium.PdfDocument(data):
        corners, quads, text = raw.FS_QUADPOINTSF(), [], page.get_textpage()
        for annotation in (
            raw.FPDFPage_GetAnnot(page, n) for n in range(raw.FPDFPage_GetAnnotCount(page))
        ):
            if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_HIGHLIGHT:
                for number in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                    raw.FPDFAnnot_GetAttachmentPoints(annotation, number, corners)
                    quads.append((corners.x3, corners.y3, corners.x2, corners.y2))
        for at in range(text.count_chars() if quads else 0):
            left, bottom, right, top = text.get_charbox(at)
            x, y = (left + right) / 2, (bottom + top) / 2
            is_large = top - bottom > 30  # a watermark
            if not is_large and any(a <= x <= c and b <= y <= d for a, b, c, d in quads):
                found += chr(raw.FPDFText_GetUnicode(text, at))
    return unicodedata.normalize("NFKC", found)


def test_highlights_lie_on_the_papers_own_words(cli, write, tmp_path):
    copied = [prose(130, "tex 2"), prose(130, "tex 9")]
    write("in/Secret Name.txt", around(" ".join(copied), 1))
    cli("check", PAPER, "--against", "in", "--pdf", "out.pdf")
    data = (tmp_path / "out.pdf").read_bytes()
    pages = texts(data)
    assert "Secret Name" in pages[0] and "Harbours" in pages[1] and "1.1" in pages[1]
    assert len(pages) == len(texts(PAPER.read_bytes())) + 2
    assert letters(highlighted(data)) == letters(" ".join(copied))
    cli("check", PAPER, "--against", "in", "--pdf", "out.pdf", "--anonymise")
    data = (tmp_path / "out.pdf").read_bytes()
    assert "Source 1" in texts(data)[0] and "Secret" not in "".join(texts(data))


def test_highlights_on_published_papers(corpus):
    for file in sorted(corpus("paper-pdfs").glob("*.pdf")):
        paper = copytrail.read(file, ocr="never")
        long = [
            paper.text[start:end] for start, end in paper.paragraphs if 400 < end - start < 1500
        ]
        report = copytrail.compare(paper, Document("\n\n".join(long[1::4][:4])), keep_stock=True)
        expected = letters(
            " ".join(
                paper.text[p.start : p.end] for s in report.sources[0].passages for p in s.pieces
            )
        )
        found = letters(highlighted(report.to_pdf(file.read_bytes())))
        assert ((found - expected) + (expected - found)).total() < 0.03 * expected.total(), file


@pytest.mark.parametrize(
    "text",
    [
        Z * 2,
        "افتتح مكتب الميناء لأول مرة في الربيع عندما أجبرت الفيضانات أسطول الصيد على الاحتماء",
        "बंदरगाह का कार्यालय पहली बार वसंत में खुला जब बाढ़ ने मछली पकड़ने वाले बेड़े को रोका",
        "Văn phòng cảng mở cửa lần đầu vào mùa xuân, khi lũ lụt buộc đội tàu phải trú ẩn",
        f'{P} #panic("x") *bold* $x$ <a> \\ {Q}',
    ],
)
def test_any_other_document_is_typeset_as_it_is(text):
    try:
        data = copytrail.compare(Document(text, "essay"), Document(text, "source")).to_pdf()
    except copytrail.MissingDependencyError:
        pytest.skip("needs the Noto fonts")
    read = copytrail.read_bytes(data, "report.pdf")
    assert copytrail.compare(Document(text), read).identical > 0.9
    assert "100%" in texts(data)[0] and ("#panic" in read.text) == ("#panic" in text)


def test_a_lone_finding_is_shown_whole_and_a_student_is_named():
    text = prose(250, "long")
    essay = Document(text, "/essays.zip/Ana Li_101_assignsubmission_file_/essay.txt")
    pages = texts(copytrail.compare(essay, Document(text, "source")).to_pdf())
    assert "Ana Li" in pages[0] and "…" not in pages[-1]
    assert letters(pages[-1]) >= letters(text)


def test_dismissed_findings_are_not_in_the_figure_that_leads():
    essay = Document(f"{prose(50, 1)} {prose(100, 2)} {prose(50, 3)}", "essay")
    report = copytrail.check(essay, [Document(prose(50, 1), "a"), Document(prose(50, 3), "b")])
    first = texts(report_pdf(report, None, review=Review({"1.1": {"reason": "Cited"}})))[0]
    assert (
        re.search(r"25%\s+similar after review", first) and "50%" in first and "1.1: Cited" in first
    )


def test_a_pdf_replaces_only_its_own_kind_and_is_no_source(cli, write, tmp_path):
    write("in/a.txt", around(P, 1))
    write("in/b.txt", around(P, 2))
    mine = write("mine.pdf", PAPER.read_bytes())
    assert cli("check", "in/a.txt", "--against", "in", "--pdf", mine).returncode == 2
    assert cli("check", "in", "--against", "in", "--pdf", "both.pdf").returncode == 2
    assert mine.read_bytes() == PAPER.read_bytes() and not (tmp_path / "both.pdf").exists()
    for _ in range(2):
        done = cli(
            "check", "in/a.txt", "--against", "in", "--pdf", "in/report.pdf", "--format", "json"
        )
        assert (done.returncode, len(done.lines[0]["sources"])) == (0, 1)
