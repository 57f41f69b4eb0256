"""One essay and one talk, saved by LibreOffice in each format that it writes."""

import copytrail
import pytest
from copytrail import Document
from producers import encoded, flat_odf, libreoffice, need, odf_picture, odf_style, picture_of
from samples import blocks, hidden
from texts import P, Q, prose

WORD_XML = "xml:MS Word 2003 XML"
EDITABLE = ["fodt", "odt", "docx", "doc", "rtf"]
BODY = [f"{prose(110, n)} Café “déjà vu”, привет, 港口." for n in range(8)]
WHITE, OFF, TINY, ON_BLUE, IN_CELL, FRAMED, NOTE, QUOTED, INSET = (
    prose(30, -n) for n in range(20, 29)
)
EDITS = (
    "<text:tracked-changes><text:changed-region text:id='d'><text:deletion><office:change-info>"
    "<dc:creator>A</dc:creator><dc:date>2024-01-01T00:00:00</dc:date></office:change-info>"
    "<text:p>REMOVED</text:p></text:deletion></text:changed-region></text:tracked-changes>"
    "<text:h text:style-name='Heading_20_1' text:outline-level='1'>Harbours</text:h>"
    "<text:p>An essay <text:change text:change-id='d'/><office:annotation><text:p>REMARK</text:p>"
    "</office:annotation></text:p>"
)


def p(text, style="Standard"):
    return f"<text:p text:style-name='{style}'>{text}</text:p>"


def span(text, style):
    return f"<text:span text:style-name='{style}'>{text}</text:span>"


def saved(file, kind, **options):
    is_itself = file.suffix == f".{kind}"
    return copytrail.read(file if is_itself else libreoffice(file, kind), **options)


@pytest.fixture(scope="module")
def essay(tmp_path_factory):
    note = (
        f"<text:note text:note-class='footnote'>"
        f"<text:note-body>{p(NOTE, 'Footnote')}</text:note-body></text:note>"
    )
    frame = (
        "<draw:frame text:anchor-type='paragraph' svg:width='16cm'>"
        f"<draw:text-box fo:min-height='1cm'>{p(FRAMED)}</draw:text-box></draw:frame>"
    )
    cell = (
        f"<table:table-cell table:style-name='dark'>{p(span(IN_CELL, 'white'))}</table:table-cell>"
    )
    body = [
        EDITS,
        p(BODY[0] + note),
        p(span(WHITE, "white")),
        p(BODY[1].replace(" ", f" {span(OFF, 'off')}", 1)),
        p(QUOTED, "Quotations"),
        p(BODY[2] + span(f" {TINY}", "tiny")),
        p(INSET, "inset"),
        p(BODY[3]),
        p(span(ON_BLUE, "white"), "blue"),
        p(frame + BODY[4]),
        f"<table:table><table:table-column/><table:table-row>{cell}</table:table-row></table:table>",
        *map(p, BODY[5:]),
    ]
    named = odf_style(
        "Quotations",
        "paragraph",
        paragraph="fo:margin-left='1cm' fo:margin-right='1cm' fo:margin-top='3mm'",
    )
    named += odf_style("Heading_20_1", "paragraph", text="fo:font-size='18pt'").replace(
        "style:family", "style:display-name='Heading 1' style:family"
    )
    named += odf_style("Footnote", "paragraph", text="fo:font-size='10pt'")
    automatic = [
        odf_style("white", "text", text="fo:color='#ffffff'"),
        odf_style("off", "text", text="text:display='none'"),
        odf_style("tiny", "text", text="fo:font-size='2pt'"),
        odf_style("inset", "paragraph", paragraph="fo:margin-left='0.5in'"),
        odf_style("blue", "paragraph", paragraph="fo:background-color='#1f3864'"),
        odf_style("dark", "table-cell", table_cell="fo:background-color='#1f3864'"),
    ]
    file = tmp_path_factory.mktemp("essay") / "essay.fodt"
    file.write_text(flat_odf("".join(body), named, "".join(automatic)), "utf-8")
    return file


@pytest.mark.parametrize("kind", [*EDITABLE, WORD_XML, "pdf", "epub", "html"])
def test_every_paragraph_that_shows_is_read_whole(essay, kind):
    document = saved(essay, kind)
    for text in (*BODY, NOTE, QUOTED, INSET):
        assert copytrail.compare(Document(text), document).similarity >= 0.98, text
    assert document.notes == ()
    if kind not in ("epub", "html", WORD_XML):  # LibreOffice drops their frames or their shading
        seen = " ".join(document.text[: document.layout.hidden[0][0]].split())
        assert [seen.count(text) for text in (ON_BLUE, IN_CELL, FRAMED)] == [1, 1, 1]


@pytest.mark.parametrize("kind", EDITABLE)
def test_hidden_text_and_edits(essay, kind):
    document = saved(essay, kind)
    assert hidden(document) == [WHITE, OFF, TINY]
    assert "REMOVED" not in document.text and "REMARK" not in document.text


def test_hidden_text_in_its_pdf(essay):
    assert hidden(saved(essay, "pdf")) == [WHITE, TINY]


@pytest.mark.parametrize("kind", [*EDITABLE, "pdf", "html"])
def test_structure(essay, kind):
    document = saved(essay, kind)
    assert blocks(document, "heading") == ["Harbours"]
    assert blocks(document, "quotation") == [QUOTED, INSET]
    assert [text.lstrip("1 ") for text in blocks(document, "footnote")] == [NOTE]
    assert kind in ("pdf", "html") or blocks(document, "table") == [IN_CELL]


@pytest.fixture(scope="module")
def illustrated(tmp_path_factory):
    file = tmp_path_factory.mktemp("illustrated") / "essay.fodt"
    picture = odf_picture(encoded(picture_of(f"{P} {Q}")))
    file.write_text(flat_odf(p(BODY[0]) + p(picture) + p(BODY[1])), "utf-8")
    return file


@pytest.mark.parametrize("kind", [*EDITABLE, "pdf", "epub"])
def test_a_picture_of_text(illustrated, kind):
    assert [notice.code for notice in saved(illustrated, kind, ocr="never").notices] == [
        "needs-ocr"
    ]
    need("tesseract")
    document = saved(illustrated, kind)
    assert [notice.code for notice in document.notices] == ["ocr"]
    assert [" ".join(document.text[start:end].split()) for start, end in document.layout.ocr] == [
        f"{P} {Q}"
    ]


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    def box(text, top, style="plain", more=""):
        place = f"svg:x='1cm' svg:y='{top}cm' svg:width='24cm' svg:height='3cm'"
        return (
            f"<draw:frame draw:style-name='{style}' {place} {more}>"
            f"<draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame>"
        )

    title = box("Harbours", 1, more="presentation:class='title' presentation:style-name='plain'")
    notes = box(NOTE, 14, more="presentation:class='notes' presentation:style-name='plain'")
    slides = [
        f"{box(P, 5)}{title}{box(span(WHITE, 'white'), 10)}"
        f"<presentation:notes>{notes}</presentation:notes>",
        box(Q, 2) + box(span(ON_BLUE, "white"), 8, "blue") + box(OFF, 60),
    ]
    automatic = [
        odf_style("white", "text", text="fo:color='#ffffff'"),
        odf_style("plain", "graphic", graphic="draw:fill='none'"),
        odf_style("blue", "graphic", graphic="draw:fill='solid' draw:fill-color='#1f3864'"),
        "<style:page-layout style:name='size'><style:page-layout-properties "
        "fo:page-width='28cm' fo:page-height='21cm'/></style:page-layout>",
    ]
    body = "".join(f"<draw:page draw:master-page-name='m'>{slide}</draw:page>" for slide in slides)
    master = "<style:master-page style:name='m' style:page-layout-name='size'/>"
    file = tmp_path_factory.mktemp("talk") / "talk.fodp"
    file.write_text(flat_odf(body, "", "".join(automatic), "presentation", master), "utf-8")
    return file


@pytest.mark.parametrize("kind", ["fodp", "odp", "pptx"])
def test_slides(talk, kind):
    document = saved(talk, kind)
    assert document.text.split("\n\n")[:5] == ["Harbours", P, NOTE, Q, ON_BLUE]
    assert (blocks(document, "heading"), hidden(document)) == (["Harbours"], [WHITE, OFF])
    assert copytrail.compare(document, Document(Q)).sources[0].passages[0].pages == (2,)
