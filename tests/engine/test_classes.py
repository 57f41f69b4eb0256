"""A course export gives a row and a page for each student."""

import csv
import io
import json

import copytrail
import pytest
from copytrail import Document, Scan
from samples import zipped
from texts import P, Q, around, prose

pytestmark = pytest.mark.filterwarnings("ignore::copytrail.errors.SkippedFileWarning")

ANA, BEN, CY = around(P, "ana"), around(P, "ben"), prose(140, "cy")
STAMP = "attempt_2026-03-02-10-15-59"


def receipt(name, login, typed="There is no student submission text data for this assignment."):
    return (
        f"Name: {name} ({login})\nAssignment: Essay_1\nDate Submitted: Monday, March 2, 2026\n"
        f"Current Grade: Needs Grading\n\nSubmission Field:\n{typed}\n\nComments:\n"
        "There are no student comments for this assignment.\n\nFiles:\n\tOriginal filename: a.txt\n"
    )


EXPORTS = {
    "Moodle": {
        "Ana Li_101_assignsubmission_file_/essay.txt": ANA,
        "Ana Li_101_assignsubmission_onlinetext_/onlinetext.html": f"<p>{ANA}",
        "Ben Roy_102_assignsubmission_file/essay.txt": BEN,
        "Cy Day_103_assignsubmission_file_essay.txt": CY,
        "Di Fox_104_assignsubmission_file_/essay.pages": "x",
    },
    "Canvas": {
        "liana_5101_88001_essay.txt": ANA,
        "liana_5101_88002_draft_2.txt": ANA,
        "royben_LATE_5102_88003_essay.txt": BEN,
        "daycy_5103_text.html": f"<p>{CY}",
        "foxdi_5104_88005_essay.pages": "x",
    },
    "Blackboard": {
        f"Essay_1_ali_{STAMP}.txt": receipt("Ana Li", "ali"),
        f"Essay_1_ali_{STAMP}_essay.txt": ANA,
        "Essay_1_ali_attempt_2026-03-01-09-00-00_draft.txt": ANA,
        f"Essay_1_b_roy_{STAMP}.txt": receipt("Ben Roy", "b_roy", f"<p>{BEN}</p>"),
        f"Essay_1_cday_{STAMP}.txt": receipt("Cy Day", "cday"),
        f"Essay_1_cday_{STAMP}_essay.txt": CY,
        f"Essay_1_dfox_{STAMP}.txt": receipt("Di Fox", "dfox"),
        f"Essay_1_dfox_{STAMP}_essay.pages": "x",
    },
    "Brightspace": {
        "index.html": "<p>Ana Li, Ben Roy, Cy Day and Di Fox have submitted",
        "7101-9000 - Ana Li - Mar 2, 2026 1015 AM/essay.txt": ANA,
        "7101-9000 - Ana Li - Mar 1, 2026 900 PM/draft.txt": ANA,
        "7102-9000 - Ben Roy - Mar 2, 2026 1159 PM - essay.txt": BEN,
        "7103-9000 - Cy Day- 2 March, 2026 1101 AM - my - essay.txt": CY,
        "7104-9000 - Di Fox - Mar 2, 2026 1015 AM/essay.pages": "x",
    },
}


@pytest.mark.parametrize("is_zipped", [True, False])
@pytest.mark.parametrize("site", EXPORTS)
def test_each_site(site, is_zipped, write, tmp_path):
    for name, content in EXPORTS[site].items():
        write(f"export/{name}", content)
    scan = copytrail.scan(
        write("e.zip", zipped(EXPORTS[site])) if is_zipped else tmp_path / "export"
    )
    names = (
        ["liana", "royben", "daycy", "foxdi"]
        if site == "Canvas"
        else ["Ana Li", "Ben Roy", "Cy Day", "Di Fox"]
    )
    assert [(row.author, len(row.documents), len(row.unread)) for row in scan.authors] == list(
        zip(names, (2, 1, 1, 0), (0, 0, 0, 1), strict=True)
    )
    assert [row.similarity for row in scan.authors] == [21 / 141, 21 / 141, 0, None]
    assert scan.authors[0].top_source == scan.authors[1].documents[0]
    assert len(scan.pairs) == 2


@pytest.mark.parametrize(
    "names",
    [
        ["essay_2024_1001_ana.txt", "essay_2024_1002_ben.txt"],
        ["scan_20240115_103000_a.txt", "scan_20240115_103100_b.txt", "photo_20240116_103100_c.txt"],
        ["hist_101_55501_ana.txt", "hist_101_55502_ben.txt", "math_102_55503_cy.txt"],
        ["Ana Li_1_assignsubmission_file_/a.txt", "Ana Li_2_assignsubmission_file_/a.txt"],
        ["Li Wei_1_assignsubmission_file_/a.txt", "Wei, Li_2_assignsubmission_file_/a.txt"],
        ["Participant_1_assignsubmission_file_a.txt", "Participant_2_assignsubmission_file_a.txt"],
        ["Tutor_1_assignsubmission_file_/ana.txt", "Tutor_1_assignsubmission_file_/ben.txt"],
        [
            "A B_1_assignsubmission_file_/a.txt",
            "C D_2_assignsubmission_file_/A B_1_assignsubmission_file_/a.txt",
        ],
    ],
)
def test_two_people_are_never_taken_for_one(names, write, tmp_path):
    for number, name in enumerate(names):
        write(f"in/{name}", around(P, number))
    scan = copytrail.scan(tmp_path / "in")
    assert len({row.author for row in scan.authors}) == len(names)
    assert all(row.similarity for row in scan.authors)


def test_rows_count_classmates_and_readings_together_and_sort_by_the_unquoted():
    texts = {
        "quoter": f'{prose(20, 1)} He wrote, "{P} {Q}"',
        "both": f"{around(P, 2)} {prose(30, 'x')}",
        "friend": around(prose(30, "x"), 3),
    }
    scan = copytrail.scan(
        [Document(text, name) for name, text in texts.items()], Document(f"{P} {Q}", "book")
    )
    assert [row.author for row in scan.authors] == ["both", "friend", "quoter"]
    both, _, quoter = scan.authors
    assert round(both.similarity * both.words) == 51 and quoter.quoted == quoter.similarity > 0.6
    assert quoter.top_source == "book"
    assert (
        Scan.from_dict(json.loads(json.dumps(scan.to_dict(full=True)))).to_html() == scan.to_html()
    )


def test_the_gradebook_and_the_pages(cli, write, tmp_path):
    members = EXPORTS["Moodle"] | {"=Đỗ+Ý_105_assignsubmission_file_/a.txt": prose(90, 5)}
    write("class.zip", zipped(members))
    done = cli("scan", "class.zip", "--by", "author", "--format", "csv", "--reports", "pages")
    rows = list(csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff"))))
    assert done.stdout[0] == "\ufeff" and done.returncode == 3
    assert [(row["author"], row["top_source"]) for row in rows][1:3] == [
        ("Ben Roy", "Ana Li: essay.txt"),
        ("'=Đỗ+Ý", ""),
    ]
    assert (rows[-1]["similarity"], rows[-1]["unread"][:11]) == ("", "essay.pages")
    lines = cli("scan", "class.zip", "--by", "author", "--format", "json").lines
    assert [line["similarity"] for line in lines][-2:] == [0, None]
    pages = {file.stem: file.read_text("utf-8") for file in (tmp_path / "pages").iterdir()}
    assert sorted(pages) == ["Ana Li", "Ben Roy", "Cy Day", "Di Fox", "_Đỗ+Ý"]
    for secret in ("Ana Li", "_101_", str(tmp_path), ANA[:40], "Di Fox"):
        assert secret not in pages["Ben Roy"]
    assert P[:-1] in pages["Ben Roy"] and "essay.pages" in pages["Di Fox"]
    assert "several people" not in pages["Ana Li"]


def test_pages_never_replace_a_document(cli, write):
    write("class.zip", zipped(EXPORTS["Moodle"]))
    file = write("pages/Cy Day.html", "<p>mine")
    assert cli("scan", "class.zip", "--reports", "pages").returncode == 2
    assert [file.read_text() for file in file.parent.iterdir()] == ["<p>mine"]
