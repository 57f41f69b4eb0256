"""What Word can put in a file, and LibreOffice does not."""

import copytrail
import pytest
from copytrail import Document
from samples import docx, hidden, paragraph, run, zipped
from texts import P, Q, prose

WHITE = '<w:color w:val="FFFFFF"/>'
BOX = f"<w:txbxContent>{paragraph(run(P))}</w:txbxContent>"
DARK = '<w:shd w:val="clear" w:fill="1F3864"/>'


def read(data, name="essay.docx"):
    return copytrail.read_bytes(data, name)


def field(code, result="", end=True):
    def mark(kind):
        return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'

    shown = mark("separate") + run(result) if result else ""
    return mark("begin") + run(code, tag="instrText") + shown + (mark("end") if end else "")


@pytest.mark.parametrize(
    "parts",
    [
        {"body": paragraph(f"<w:del>{run(Q, tag='delText')}</w:del><w:ins>{run(P)}</w:ins>")},
        {
            "body": paragraph('<w:r><w:footnoteReference w:id="1"/></w:r>' * 2),
            "footnotes": "".join(
                f'<w:footnote w:id="{n}">{paragraph(run(text))}</w:footnote>'
                for n, text in enumerate((Q, P))
            ),
        },
        {"body": f"<w:tbl><w:tr><w:tc>{paragraph(run(P))}</w:tc></w:tr></w:tbl>"},
        {
            "body": paragraph(
                f"<w:r><mc:AlternateContent><mc:Choice Requires='w'>"
                f"<w:drawing>{BOX}</w:drawing></mc:Choice>"
                f"<mc:Fallback><w:pict>{BOX}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
            )
        },
        {"body": paragraph(field(f"ADDIN ZOTERO_ITEM {Q}", P))},
        {"body": paragraph(field("", end=False), run(P))},
        {"body": paragraph(field(rf"EQ \* jc2 \o\ad(\s\up 9(guide),{P[:3]})"), run(P[3:]))},
        {
            "body": paragraph(
                f"<w:r><w:ruby><w:rt>{run(Q)}</w:rt><w:rubyBase>{run(P)}</w:rubyBase></w:ruby></w:r>"
            )
        },
        {
            "body": paragraph('<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>', run(P[0]))
            + paragraph(run(P[1:]))
        },
    ],
)
def test_what_shows_is_read_once_and_nothing_else(parts):
    assert read(docx(**parts)).text.strip() == P


@pytest.mark.parametrize(
    "look",
    [
        "<w:vanish/>",
        WHITE,
        '<w:sz w:val="2"/>',
        '<w:w w:val="1"/>',
        '<w:rStyle w:val="Ghost"/>',
        f'<w:color w:val="1F3864"/>{DARK}',
        '<w:color w:val="000000"/><w:highlight w:val="black"/>',
    ],
)
def test_hidden_text_is_flagged_and_dilutes_nothing(look):
    padding = prose(200, 1)
    body = paragraph(run(P[:25]), run(padding, look), run(P[25:]))
    styles = f'<w:style w:styleId="Ghost"><w:rPr>{WHITE}</w:rPr></w:style>'
    report = copytrail.compare(read(docx(body, styles=styles)), Document(P))
    [flag], [passage] = report.flags, report.sources[0].passages
    assert (report.similarity, report.words, passage.kind) == (1, 21, "verbatim")
    assert (flag.kind, report.text[flag.start : flag.end]) == ("hidden-text", padding)


def test_white_letters_in_place_of_spaces():
    body = paragraph(run("x", WHITE).join(map(run, P.split())))
    assert copytrail.compare(read(docx(body)), Document(P)).similarity == 1


BACKDROP = (
    '<w:r><w:drawing><anchor xmlns="http://schemas.openxmlformats.org/drawingml/2006/'
    'wordprocessingDrawing" behindDoc="1"/></w:drawing></w:r>'
)


@pytest.mark.parametrize(
    "body",
    [
        f"<w:tbl><w:tr><w:tc><w:tcPr>{DARK}</w:tcPr>"
        f"{paragraph(run(P, WHITE))}</w:tc></w:tr></w:tbl>",
        paragraph(run(P, WHITE + '<w:shd w:val="solid" w:color="auto" w:fill="FFFFFF"/>')),
        paragraph(BACKDROP) + paragraph(run(P, WHITE)),
        paragraph('<w:pPr><w:pStyle w:val="Off"/></w:pPr>', run(P, '<w:rStyle w:val="Off"/>')),
    ],
)
def test_text_that_only_seems_hidden(body):
    document = read(
        docx(body, styles='<w:style w:styleId="Off"><w:rPr><w:vanish/></w:rPr></w:style>')
    )
    assert (document.text.strip(), hidden(document)) == (P, [])


def test_a_backdrop_ends_with_its_page():
    body = paragraph(BACKDROP, run(P), '<w:r><w:br w:type="page"/></w:r>') + paragraph(
        run(Q, WHITE)
    )
    assert hidden(read(docx(body))) == [Q]


def with_object(member, content):
    office = 'xmlns:o="urn:schemas-microsoft-com:office:office"'
    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    inserted = (
        f'<w:r><w:object><o:OLEObject {office} xmlns:r="{relations}" r:id="a"/></w:object></w:r>'
    )
    listed = (
        f'<Relationships><Relationship Id="a" Type="package" Target="{member}"/></Relationships>'
    )
    return docx(
        paragraph(run(P), inserted),
        more={"word/_rels/document.xml.rels": listed, f"word/{member}": content},
    )


def test_an_embedded_document_is_read_or_named():
    assert read(with_object("inner.docx", docx(paragraph(run(Q))))).text.split("\n\n")[:2] == [P, Q]
    assert read(with_object("sums.xlsx", zipped({"xl/workbook.xml": "<a/>"}))).notes == ()
    [notice] = read(with_object("inner.docx", b"PK\x03\x04 cut")).notices
    assert (notice.code, "embedded document" in notice.message) == ("partly-read", True)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"{\fonttbl{\f1\fcharset204 Times;}}\f1 \'ef\'f0\'e8\'e2\'e5\'f2", "привет"),
        (r"{\fonttbl{\f1\fcharset134 Song;}}\f1 \'b8\'db\'bf\'da", "港口"),
        (r"\uc2 \u28207\'b8\'db\uc1 \u-10179?\u-8704? a\{b\}", "港😀 a{b}"),
        (r"{\field{\*\fldinst HYPERLINK x}{\fldrslt shown}} too", "shown too"),
        (r"a\cell{\*\nesttableprops\nestrow}b\nestcell{\nonesttables c}", "a\n\nb"),
        (r"{\header running}{\*\unknown no}{\info{\title no}}yes", "yes"),
    ],
)
def test_rtf(body, text):
    document = read(rf"{{\rtf1\ansi {body}}}".encode(), "a.rtf")
    assert (document.text.strip(), document.notes) == (text, ())


def test_an_rtf_that_is_cut_short_says_so():
    assert "cut short" in read(rb"{\rtf1 Some words {\i and", "a.rtf").notes[0]


SAMPLES = {
    "Bug49933.doc": "предлагает со склада в Москве",
    "drop_cap.docx": "Drop cap in margin",
    "habibi.pdf": "حَبيبي",
    "issue_566_test_2.pdf": "中国饮料有限公司",
    "libreoffice-form.pdf": "Alice",
    "pdflatex-4-pages.pdf": "Hello, here is some text",
    "testAltChunkHTML.docx": "Simple paragraph with a emphasized word",
    "testAltChunkMHT.docx": "Simple paragraph with a emphasized word",
    "testHTMLNoisyMetaEncoding_1.html": "الاتحاد الجزائري",
    "testPDFPackage.pdf": "PDF1",
    "testPDF_acroform3.pdf": "TIKA-1226",
    "testWORDML_tableInsideParagraph.doc": "tic-tac-toe",
    "testWORD_phonetic.doc": "東京",
}


@pytest.mark.parametrize("name", SAMPLES)
def test_files_from_other_projects_bug_reports(corpus, name):
    document = copytrail.read(corpus("format-samples") / name)
    assert SAMPLES[name] in document.text and "xmlns" not in document.text
    assert (hidden(document), document.notes) == ([], ())
