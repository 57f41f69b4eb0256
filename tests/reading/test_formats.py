import gzip
import json
import subprocess
import sys
import textwrap
from pathlib import Path

import copytrail
import pytest
from copytrail import Archive, Document, Failure, ReadError, SkippedFileWarning
from copytrail.reading import parser_pool
from samples import IMAGE, docx, locked_pdf, paragraph, pdf, pdf_page, run, zipped
from texts import P, Q, around, prose

PAGE = pdf_page(textwrap.wrap(P, 70))


def against_p(file):
    return copytrail.compare(file, Document(P))


def only_passage(report):
    [passage] = report.sources[0].passages
    return passage


@pytest.mark.parametrize(
    "text",
    [
        P.replace("ffi", "ﬃ").replace("fi", "ﬁ"),
        P.replace("harbour", "har-\nbour"),
        P.replace("rb", "r\u00adb"),
    ],
)
def test_typesetting_leaves_a_text_identical(text):
    report = against_p(Document(text))
    assert (only_passage(report).kind, only_passage(report).text, report.flags) == (
        "verbatim",
        text,
        (),
    )


def test_a_passage_survives_headers_hyphens_and_page_breaks(write):
    start = [
        "The har-",
        "bour o\x01ce \x02rst opened in spring, when difficult floods forced the fish-",
    ]
    bodies = [
        textwrap.wrap(prose(100, 1), 80),
        textwrap.wrap(prose(50, 2), 80) + start,
        ["ing fleet to shelter behind the old stone wall.", *textwrap.wrap(prose(50, 3), 80)],
    ]
    pages = (
        pdf_page(["Journal of Harbours 12", *body, f"Page {n} of 3"])
        for n, body in enumerate(bodies, 1)
    )
    file = write("paper.PDF", pdf(*pages))
    passage = only_passage(against_p(file))
    assert (passage.kind, passage.words, passage.pages) == ("verbatim", 21, (2, 3))
    assert only_passage(copytrail.check(Document(P), file)).source_pages == (2, 3)


def test_bad_pdfs_are_named_with_their_causes(write, archive, tmp_path):
    for n in range(3):
        write(f"in/good{n}.pdf", pdf(pdf_page([prose(12, n)])))
    write("in/cut.pdf", pdf(PAGE)[:150])
    write("in/garbled.pdf", pdf(pdf_page(["\x03\x04\x05\x06 \x07\x10\x11" * 9]), differences=b""))
    write("in/locked.pdf", locked_pdf(PAGE))
    write("in/scan.pdf", pdf(pdf_page(["Scanned with an app"], IMAGE)))
    write("in/web.pdf", "<html>Please sign in to download</html>")
    with pytest.warns(SkippedFileWarning):
        result = archive.add(tmp_path / "in")
    causes = ["cut short", "garbled", "password", "scan", "something else"]
    assert result.added == 3
    assert [cause in f.error for cause, f in zip(causes, result.failed, strict=True)] == [True] * 5


def test_pages_without_text_are_reported(write):
    report = against_p(write("mixed.pdf", pdf(PAGE, IMAGE, IMAGE)))
    [notice] = report.notices
    assert (notice.code, "pages 2-3 of 3" in notice.message) == ("needs-ocr", True)


def test_an_invisible_ocr_layer_is_ordinary_text(write):
    report = against_p(write("ocr.pdf", pdf(IMAGE + b"3 Tr " + PAGE)))
    assert (report.similarity, report.flags, report.notes) == (1, (), ())


def test_a_course_export(write):
    members = {
        "Ana/essay.docx": docx(paragraph(run(P))),
        "Ben/late.zip": zipped({"essay.txt": Q}),
        "Cy/essay.pages": "x",
        "Cy/photo.jpg": "x",
        "__MACOSX/Ana/._essay.docx": "x",
    }
    file = write("class.zip", zipped(members))
    with pytest.warns(SkippedFileWarning, match=r"photo\.jpg"):
        ana, ben, cy = copytrail.read_many(file)
    assert (ana.id, ben.id) == (f"{file}/Ana/essay.docx", f"{file}/Ben/late.zip/essay.txt")
    assert (ana.text.strip(), ben.text, "export it" in cy.error) == (P, Q, True)


def test_a_zip_built_to_exhaust_is_refused(write):
    [failure] = copytrail.read_many(write("bomb.zip", zipped({"a.txt": b"a " * 60_000_000})))
    assert "over the limit" in failure.error


def test_records_with_metadata_gzipped(write):
    lines = [
        {"id": 7, "text": P, "author": "Ana"},
        {"text": Q, "meta": {"date": "2020"}},
        {"id": "x"},
    ]
    file = write(
        "records.JSONL.gz", gzip.compress("\n".join([*map(json.dumps, lines), "", "{"]).encode())
    )
    first, second, no_text, broken = copytrail.read_many(file)
    assert (first, second) == (
        Document(P, "7", {"author": "Ana"}),
        Document(Q, meta={"date": "2020"}),
    )
    assert no_text == Failure(
        f"{file}, line 3", 'has no "text" string; name the right key with --text-field'
    )
    assert broken.document.endswith("line 5")


@pytest.mark.parametrize(
    "data", [P.encode(), pdf(PAGE), json.dumps({"id": "r", "text": P}).encode()]
)
def test_standard_input(cli, write, data):
    write("source.txt", around(P, 1))
    done = cli("check", "-", "--against", "source.txt", "--format", "json", stdin=data)
    assert [line["similarity"] for line in done.lines] == [1]


def test_our_own_reports_are_not_documents(cli, write, tmp_path):
    write("in/a.txt", P)
    write("in/report.txt", cli("compare", "in/a.txt", "in/a.txt").stdout)
    write("in/report.jsonl", cli("compare", "in/a.txt", "in/a.txt", "--format", "json").stdout)
    with pytest.warns(SkippedFileWarning, match="is a copytrail report") as named:
        assert [Path(item.id).name for item in copytrail.read_many(tmp_path / "in")] == ["a.txt"]
    assert len(named) == 2


FAULTY_WORKER = """
import os, time
from copytrail.reading import parser_process as worker
answer = worker._answer
def faulty(kind, data, *more):
    if b"CRASH" in data: os.abort()
    if b"HANG" in data: time.sleep(1000)
    return answer(kind, data, *more)
worker._answer = faulty
worker.main()
"""


def test_a_crash_or_a_hang_costs_one_file(write, monkeypatch):
    parser_pool.stop_idle()
    monkeypatch.setattr(parser_pool, "COMMAND", [sys.executable, "-c", FAULTY_WORKER])
    monkeypatch.setenv("COPYTRAIL_READ_SECONDS", "4")
    files = [write(f"{n}.html", f"<p>{text}") for n, text in enumerate(["CRASH", P, "HANG", Q])]
    crashed, first, hung, second = copytrail.read_many(files)
    parser_pool.stop_idle()
    assert ("crashed" in crashed.error, "took too long" in hung.error) == (True, True)
    assert (first.text.strip(), second.text.strip()) == (P, Q)


def test_parsing_from_an_unguarded_script_and_its_pool(write, tmp_path):
    write("in/a.pdf", pdf(PAGE))
    write("in/json.py", "raise SystemExit('a file beside the documents was imported')")
    script = write(
        "script.py",
        "import copytrail, multiprocessing\n"
        "first = copytrail.read('a.pdf')\n"
        "with multiprocessing.get_context('fork').Pool(2) as pool:\n"
        "    assert pool.map(copytrail.read, ['a.pdf'] * 6) == [first] * 6\n"
        "assert copytrail.read('a.pdf') == first\n",
    )
    subprocess.run([sys.executable, script], cwd=tmp_path / "in", check=True, timeout=120)


def test_published_pdfs_find_their_own_text(corpus):
    archive = Archive.in_memory()
    archive.add(corpus("acl-papers") / "texts")
    for report in archive.check_many(corpus("acl-papers") / "pdf"):
        assert Path(report.sources[0].id).stem == Path(report.document).stem
        assert "references" in {item.reason for item in report.set_aside}
        assert report.flags == ()


def test_pdfs_from_many_producers(corpus):
    causes = {"imagemagick-images": "scan", "libreoffice-writer-password": "password"}
    for file in corpus("pdf-samples").glob("*.pdf"):
        if file.stem in causes:
            with pytest.raises(ReadError, match=causes[file.stem]):
                copytrail.read(file)
        else:
            assert copytrail.read(file).notes == ()


def test_a_member_of_a_zip_can_be_named(write, archive):
    file = write("class.zip", zipped({"ana.txt": P, "ben.txt": around(P, 1)}))
    assert [source.id for source in copytrail.check(file / "ana.txt", file).sources] == [
        f"{file}/ben.txt"
    ]
    archive.add(file)
    file.unlink()
    assert archive.check(write("cy.txt", P)).sources[0].id == f"{file}/ana.txt"


def test_headings_at_the_top_of_pages_are_no_running_header(write):
    pages = (pdf_page([f"Article {n}", prose(10, n), prose(10, -n - 50)]) for n in (1, 4, 9))
    assert copytrail.read(write("law.pdf", pdf(*pages))).text.count("Article") == 3


def test_a_typed_name_does_not_make_a_scan_readable(write):
    with pytest.raises(ReadError, match="scan"):
        copytrail.read(write("scan.pdf", pdf(pdf_page(textwrap.wrap(prose(25, 1), 70), IMAGE))))
