"""Small PDF and DOCX files, written from scratch."""

import io
import zipfile
from xml.sax.saxutils import escape

IMAGE = b"q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q "


def pdf_page(lines, before=b""):
    """Codes 1 and 2 are the ligatures ffi and fi."""
    shown = b"".join(b"<%s> Tj T* " % line.encode("latin-1").hex().encode() for line in lines)
    return before + b"BT /F 10 Tf 14 TL 40 750 Td " + shown + b"ET"


def pdf(*pages, trailer=b"", differences=b"1 /ffi /fi", to_unicode=b""):
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[%s]>>%s>>" % (
        differences,
        b"/ToUnicode %d 0 R" % (4 + 2 * len(pages)) if to_unicode else b"",
    )
    kids = b" ".join(b"%d 0 R" % (4 + 2 * n) for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages)),
        font,
    ]
    for content in pages:
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(page + b"/Contents %d 0 R>>" % (len(objects) + 2))
        objects.append(b"<</Length %d>>\nstream\n%s\nendstream" % (len(content), content))
    objects.append(b"<</Length %d>>\nstream\n%s\nendstream" % (len(to_unicode), to_unicode))
    data, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    ending = b"trailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF" % (
        size,
        trailer,
        len(data),
    )
    return data + b"xref\n0 %d\n" % size + table + ending


def locked_pdf(page):
    keys = b"/O<%s>/U<%s>" % (b"11" * 32, b"22" * 32)
    return pdf(page, trailer=b"/Encrypt<</Filter/Standard/V 1/R 2/P -4%s>>/ID[<00><00>]" % keys)


def run(text, properties="", tag="t"):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:{tag}>{escape(text)}</w:{tag}></w:r>"


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


def docx(body, footnotes="", styles="", more=None):
    spaces = (
        'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
        'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    )
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "word/document.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
            "word/footnotes.xml": f"<w:footnotes {spaces}>{footnotes}</w:footnotes>",
            "word/styles.xml": f"<w:styles {spaces}>{styles}</w:styles>",
        }
        | (more or {})
    )


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def hidden(document):
    return [document.text[start:end] for start, end in document.layout.hidden]


def blocks(document, kind):
    spans = ((start, end) for start, end, found in document.layout.blocks if found == kind)
    return [" ".join(document.text[start:end].split()) for start, end in spans]
