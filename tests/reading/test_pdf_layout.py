"""PDFs from TeX and from Chromium, read as a person reads them."""

import io
import textwrap
from pathlib import Path

import copytrail
import pypdfium2
import pytest
from copytrail import Document
from producers import chromium_pdf, encoded, need, picture_of
from samples import blocks, hidden, pdf, pdf_page
from texts import P, Q, prose

TEX = Path(__file__).parent / "tex"
BODY = [prose(130, f"tex {n}") for n in range(14)]


def unbroken(text):
    return " ".join(text.replace("-\n", "").split())


def whole(text, document):
    """The share of the text that the document holds word for word, in one passage."""
    sources = copytrail.compare(Document(text), document).sources
    exact = (p.words for s in sources for p in s.passages if p.kind == "verbatim")
    return max(exact, default=0) / copytrail.compare(Document(text), Document(text)).words


@pytest.mark.parametrize("name", ["paper.pdf", "paper.tex"])
def test_a_paper_in_two_columns_with_line_numbers_and_a_watermark(name):
    paper = copytrail.read(TEX / name)
    text = unbroken(paper.text)
    starts = [text.index(" ".join(paragraph.split()[:6])) for paragraph in BODY]
    assert starts == sorted(starts)
    assert [copytrail.compare(Document(part), paper).similarity for part in BODY] == [1] * 14
    assert sum(part in text for part in BODY) >= 12  # a footnote or a table may cut into one
    assert "Un élève naïf a déjà reçu la difficile affiche de l" in text
    assert "CONFIDENTIAL" not in text and "Journal" not in text
    assert [heading.split()[-1] for heading in blocks(paper, "heading")] == [
        "Harbours",
        "Orchards",
        "Railways",
    ]
    for kind, part in (("quotation", prose(45, "tex quote")), ("footnote", prose(25, "tex note"))):
        assert [found.replace("- ", "").lstrip("1 ") for found in blocks(paper, kind)] == [part]
    assert ["North" in table for table in blocks(paper, "table")] == [True]
    assert paper.notes == ()
    assert " ".join(hidden(paper)).replace("- ", "").startswith(prose(30, "tex white")[:130])


def test_offsets_lead_to_the_words_on_the_page():
    paper, file = copytrail.read(TEX / "paper.pdf"), pypdfium2.PdfDocument(TEX / "paper.pdf")
    for word in ("Harbours", "Orchards", "Railways"):
        start = paper.text.index(word)
        [box] = paper.boxes_of(start, start + len(word))
        assert file[box.page - 1].get_textpage().get_text_bounded(*box[3:]).strip() == word


def printed(write, body):
    return copytrail.read(
        chromium_pdf(write("page.html", f"<!doctype html><meta charset=utf-8>{body}")), ocr="never"
    )


@pytest.mark.parametrize(
    "style",
    [
        "columns:2",
        "columns:3;text-align:justify",
        "letter-spacing:.3em",
        "color:#fff;background:#036;print-color-adjust:exact",
        "color:#bbb",
        "font-size:5pt",
        "transform:rotate(90deg);width:600px;height:600px",
    ],
)
def test_text_that_shows_is_whole_and_raises_no_flag(write, style):
    text = prose(330, 1)
    document = printed(write, f"<div style='{style}'>{text}</div>")
    assert (whole(text, document), hidden(document)) == (1, [])


@pytest.mark.parametrize(
    "concealed",
    [
        "<p style='color:white;print-color-adjust:exact'>{}",
        "<p style='transform:scale(.08)'>{}",
        "<p style='opacity:.01'>{}",
        "<p style='color:#036;background:#036;print-color-adjust:exact'>{}",
        "<p style='position:relative'>{}<b style='position:absolute;inset:0;background:white;"
        "print-color-adjust:exact'></b>",
    ],
)
def test_text_that_does_not_show_is_flagged_and_does_not_count(write, concealed):
    document = printed(write, f"<p>{P}{concealed.format(prose(60, 1))}")
    report = copytrail.compare(document, Document(P))
    assert (report.similarity, [flag.kind for flag in report.flags]) == (1, ["hidden-text"])


def test_a_slide_that_is_uncovered_in_steps_raises_no_flag(write):
    later = b"BT /F 10 Tf 40 500 Td (%s) Tj ET " % Q[:70].encode()
    steps = pdf_page([P[:60]], b"q 1 g " + later + b"Q "), pdf_page([P[:60]], later)
    assert hidden(copytrail.read(write("talk.pdf", pdf(*steps)))) == []


def test_questions_that_are_numbered_like_their_pages_are_no_header(write):
    def page(n):
        question = b"BT /F 10 Tf 40 780 Td (%d) Tj 20 0 Td (%s) Tj ET " % (n, prose(8, n).encode())
        return pdf_page([prose(9, -n - 9)], question)

    text = copytrail.read(write("exam.pdf", pdf(*map(page, (1, 2, 3, 4))))).text
    assert all(prose(8, n) in text for n in (1, 2, 3, 4))


def test_what_is_cropped_from_a_figure_raises_no_flag(write):
    cropped = b"q 0 0 1 1 re W n BT /F 10 Tf 200 300 Td (Output in MB per second) Tj ET Q "
    document = copytrail.read(write("figure.pdf", pdf(pdf_page([P[:60]], cropped))))
    assert (document.text.strip(), hidden(document)) == (P[:60].strip(), [])


@pytest.mark.parametrize(
    ("language", "style"),
    [
        ("arb", "direction:rtl"),
        ("heb", "direction:rtl"),
        ("hin", ""),
        ("tha", ""),
        ("vie", ""),
        ("arb", "direction:rtl;columns:2"),
        ("jpn", "writing-mode:vertical-rl;height:20cm"),
    ],
)
def test_other_scripts(write, corpus, language, style):
    text = " ".join((corpus("udhr") / f"{language}.txt").read_text("utf-8")[300:2000].split())
    document = printed(write, f"<div style='{style}'>{text}</div>")
    [source] = copytrail.compare(Document(text), document, measures="rouge-3").sources
    assert (source.scores["rouge-3"] > 0.95, hidden(document)) == (True, [])


@pytest.mark.parametrize("turn", [0, 90, 180, 2, -9])
def test_a_scan_however_it_was_laid_down(write, turn):
    need("tesseract")
    page = picture_of(f"{P} {Q} {P}", 2000).rotate(turn, expand=True, fillcolor="white")
    report = copytrail.compare(
        write("scan.pdf", encoded(page, "PDF", resolution=180)), Document(f"{P} {Q}")
    )
    assert report.similarity > 0.95 and report.ocr[0][1] - report.ocr[0][0] > 0.95 * len(
        report.text
    )


def test_a_chart_adds_no_text(write):
    from matplotlib.figure import Figure

    figure, png = Figure(), io.BytesIO()
    axes = figure.add_subplot(title="Ships by year", xlabel="Year of arrival", ylabel="Ships")
    for port in ("North harbour", "South harbour", "West harbour"):
        axes.plot(range(1900, 1920), [len(port) * n % 17 for n in range(20)], label=port)
    axes.legend()
    figure.savefig(png, dpi=150)
    write("chart.png", png.getvalue())
    file = chromium_pdf(write("page.html", f"<p>{P}<p><img src=chart.png width=600><p>{Q}"))
    document = copytrail.read(file)
    assert (" ".join(document.text.split()), document.notes) == (f"{P} {Q}", ())


def test_a_font_that_names_the_wrong_letters_is_not_believed(write):
    names = b" ".join(b"%d /%s" % (128 + n, bytes([letter])) for n, letter in enumerate(b"aeiouy"))
    codes = str.maketrans("aeiouy", "".join(map(chr, range(128, 134))))
    pairs = b" ".join(b"<%x> <%04x>" % (128 + n, wrong) for n, wrong in enumerate(b"bfjpvz"))
    page = pdf_page(textwrap.wrap(f"{P} {Q}".translate(codes), 70))
    file = write(
        "a.pdf", pdf(page, differences=names, to_unicode=b"6 beginbfchar %s endbfchar" % pairs)
    )
    with pytest.raises(copytrail.ReadError, match="garbled"):
        copytrail.read(file, ocr="never")
    need("tesseract")
    assert copytrail.compare(file, Document(f"{P} {Q}")).similarity == 1
