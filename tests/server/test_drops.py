"""What a teacher drops on a collection, and what its table and gradebook then say."""

import csv
import io
import json
import re
from html import unescape

import pypdfium2
import pytest
from copytrail.server.config import Config
from copytrail.server.database import Database
from copytrail.server.tables import Job
from samples import zipped
from sqlalchemy import select
from texts import P, Q, around, prose

from bench.serving import eventually

PROMPT = prose(60, "prompt")


@pytest.fixture
def inbox(admin):
    return admin.post("/collections", name="Class").headers["location"]


def settled(admin, inbox, count):
    done = f'data-busy="0">{count} submission'
    return eventually(lambda: done in (text := admin.http.get(inbox).text) and text)


def gradebook(admin, inbox):
    text = admin.http.get(f"{inbox}/gradebook.csv").text.lstrip("\ufeff")
    return {row["author"]: row for row in csv.DictReader(io.StringIO(text))}


def shares(admin, inbox):
    return sorted((n, round(float(r["similarity"]), 1)) for n, r in gradebook(admin, inbox).items())


def dropped(admin, inbox, work, count, name="export.zip"):
    admin.post(f"{inbox}/files", {"files": (name, zipped(work))})
    settled(admin, inbox, count)
    return shares(admin, inbox)


def erase(server, admin, report):
    """Returns when all that follows from it is done."""
    admin.post(f"{report}/delete")
    with Database(Config(str(server.data), server.database)).reading() as session:
        eventually(lambda: not session.scalars(select(Job.id)).all())


def moodle(number, file="a.txt"):
    return f"S{number:02} Li_{number}_assignsubmission_file_/{file}"


def reports_in(table):
    return re.findall(r'href="(/submissions/[^"]+)"', table)


def test_names_of_dropped_files_lead_nowhere_and_merge_nobody(server, admin):
    inbox, text = admin.post("/collections", name="Names").headers["location"], prose(50, "names")
    names = [
        "../../outside.txt",
        "essay.txt",
        "essay.txt",
        "essay.txt/under.txt",
        "é" * 300 + ".txt",
    ]
    assert (
        admin.post(f"{inbox}/files", [("files", (name, text)) for name in names]).status_code == 303
    )
    shown = eventually(lambda: "5 checked." in (text := admin.http.get(inbox).text) and text)
    assert "outside.txt" in shown and not list(server.data.parent.rglob("outside.txt"))


def test_both_sides_of_a_copy_show_wherever_they_are_in_a_drop(admin):
    work = {
        f"S{n:02} Li_{n}_assignsubmission_file_/a.txt": prose(200, f"drop {n % 79}")
        for n in range(80)
    }
    rows = dropped(admin, admin.post("/collections", name="Drop").headers["location"], work, 80)
    assert [name for name, share in rows if share] == ["S00 Li", "S79 Li"]


def test_students_are_known_from_one_export_to_the_next(admin):
    inbox, text = admin.post("/collections", name="Twice").headers["location"], prose(200, "twice")
    first, namesake = ({f"Wei Zhang_{n}_assignsubmission_file_/a.txt": text} for n in (7, 8))
    assert dropped(admin, inbox, first, 1) == [("Wei Zhang", 0)]
    assert dropped(admin, inbox, first | namesake, 2) == [("Wei Zhang", 0), ("Wei Zhang (8)", 1)]


def test_two_students_zips_with_one_essay_are_a_case(admin, inbox):
    work = {"essay.txt": prose(100, "zipped twice")}
    dropped(admin, inbox, work, 1, "ana.zip")
    rows = dropped(admin, inbox, work, 2, "ben.zip")
    assert rows == [("ana.zip/essay.txt", 0), ("ben.zip/essay.txt", 1)]


@pytest.mark.parametrize("is_deleted_first", [True, False])
def test_a_prompt_is_found_after_a_wrong_drop(admin, inbox, is_deleted_first):
    dropped(admin, inbox, {moodle(n): prose(100, f"{inbox} wrong {n}") for n in range(6)}, 6)
    wrong, prompt = reports_in(admin.http.get(inbox).text), prose(60, inbox)
    work = {moodle(n): f"{prompt}\n\n{prose(300, f'{inbox} {n}')}" for n in range(10, 15)}
    if not is_deleted_first:
        assert ("S10 Li", 0.2) in dropped(admin, inbox, work, 11)
    for report in wrong:
        admin.post(f"{report}/delete")
    dropped(admin, inbox, work, 5)
    eventually(lambda: {r["similarity"] for r in gradebook(admin, inbox).values()} == {"0.0"})
    assert prompt[:80] in admin.http.get(inbox).text


@pytest.mark.parametrize(("authors", "share"), [(8, 0.2), (4, 0)])
def test_a_deletion_makes_no_prompt_and_ends_none(server, admin, inbox, authors, share):
    opening = prose(60, inbox)
    work = {
        moodle(n): f"{opening * (n < 4)}\n\n{prose(240, f'{inbox} {n}')}" for n in range(authors)
    }
    before = dropped(admin, inbox, work, authors)
    last = reports_in(admin.http.get(inbox, params={"order": "name"}).text)[-1]
    erase(server, admin, last)
    assert before[0] == ("S00 Li", share) and shares(admin, inbox) == before[:-1]


def test_a_cover_sheet_in_its_own_file_is_no_match_and_nor_is_the_prompt(admin, inbox):
    work = {moodle(n): f"{PROMPT}\n\n{prose(300, f'covered {n}')}" for n in range(6)}
    work |= {moodle(n, "cover.txt"): f"Name: Student{n}\n\n{P} {Q}" for n in range(6)}
    dropped(admin, inbox, work, 12)
    rows = gradebook(admin, inbox).values()
    assert {(row["documents"], float(row["highest"])) for row in rows} == {("2", 0)}


def test_the_gradebook_goes_by_the_file_that_replaced_another(admin, inbox):
    text = prose(200, "replaced")
    dropped(admin, inbox, {moodle(1): text, moodle(2): text, moodle(3): prose(200, "own")}, 3)
    rows = dropped(admin, inbox, {moodle(2): prose(200, "honest"), moodle(3): text}, 5)
    assert rows[1:] == [("S02 Li", 0), ("S03 Li", 1)]
    assert gradebook(admin, inbox)["S02 Li"]["notes"] == "A replaced file was 100% similar."
    assert admin.http.get(inbox).text.count("(replaced)") == 2
    again = {moodle(2): text, moodle(3, "second/a.txt"): prose(200, "more")}
    assert dropped(admin, inbox, again, 6)[1:] == [("S02 Li", 1), ("S03 Li", 0.5)]


def test_the_gradebook_says_when_a_class_is_not_compared_within_itself(admin):
    inbox = admin.post("/collections", name="Kept out", do_not_store="on").headers["location"]
    dropped(admin, inbox, {moodle(1): prose(100, "kept out")}, 1)
    assert "Not compared with the others" in gradebook(admin, inbox)["S01 Li"]["notes"]


def test_a_due_date_that_has_passed_checks_again(admin, inbox):
    text = prose(100, "late")
    dropped(admin, inbox, {moodle(1): text}, 1)
    assert dropped(admin, inbox, {moodle(2): text}, 2)[0] == ("S01 Li", 0)
    admin.post(f"{inbox}/settings", name="Class", due="2020-01-01T10:00")
    eventually(lambda: gradebook(admin, inbox)["S01 Li"]["similarity"] == "1.0")


def state_of(admin, report):
    return json.loads(unescape(re.search("data-state='(.*?)'", admin.http.get(report).text)[1]))


def review(admin, report, **change):
    body, headers = (
        {"checked": state_of(admin, report)["checked"], **change},
        {"X-CSRF": admin.csrf},
    )
    assert admin.http.post(f"{report}/review", json=body, headers=headers).status_code == 204


def test_a_review_counts_everywhere_and_outlasts_a_template(admin, inbox):
    parts = [prose(60, f"reviewed {n}") for n in range(3)]
    work = {moodle(1): around(" ".join(parts), 1, 10), moodle(2): around(" ".join(parts), 2, 200)}
    dropped(admin, inbox, work, 2)
    report = reports_in(admin.http.get(inbox).text)[0]

    def reviewed():
        return float(gradebook(admin, inbox)["S01 Li"]["reviewed"])

    review(admin, report, settings={"quotes": True, "shortest": 0, "unticked": [1]})
    pdf = pypdfium2.PdfDocument(admin.http.get(f"{report}/report.pdf").content)
    first = " ".join(pdf[0].get_textpage().get_text_range().split())
    assert re.search(r" 0% ?similar after review.*Switched off:? source 1", first)
    assert reviewed() == 0
    review(admin, report, settings={"quotes": True, "shortest": 0, "unticked": []})
    assert reviewed() == pytest.approx(0.9)

    review(admin, report, label="1.1", reason="Group work")
    admin.post(f"{inbox}/settings", {"template": ("question.txt", parts[1])}, name="Class")
    settled(admin, inbox, 2)
    assert reviewed() == 0
    review(admin, report, label="1.1")
    assert reviewed() == pytest.approx(60 / 140, abs=0.01)


def test_a_source_stays_switched_off_when_it_is_erased(server, admin, inbox):
    dropped(admin, inbox, {moodle(n): around(prose(60, inbox), n) for n in range(2)}, 2)
    report, source = reports_in(admin.http.get(inbox).text)
    review(admin, report, settings={"quotes": True, "shortest": 0, "unticked": [1]})
    erase(server, admin, source)
    assert state_of(admin, report)["settings"]["unticked"] == [1]
