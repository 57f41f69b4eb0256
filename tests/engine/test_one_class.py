"""One class gives the same figures whichever way it is checked. tests/server has the last way."""

import copytrail
import pytest
from copytrail import Archive
from coursework import CLASS, EXPECTED, LAST_YEAR, POPULAR, PROMPT, READINGS, figures, moodle
from samples import zipped


@pytest.fixture
def files(write, tmp_path):
    for name, text in READINGS.items():
        write(f"readings/{name}", text)
    return (
        write("class.zip", zipped(CLASS)),
        write("old.zip", zipped(LAST_YEAR)),
        tmp_path / "readings",
    )


def by_name(reports):
    return {report.document.partition("class.zip/")[2]: report for report in reports}


def test_a_scan_names_where_the_words_came_from(files):
    work, old, readings = files
    scan = copytrail.scan(work, old, readings=readings)
    parts = {
        name: tuple(
            round(share * r.words)
            for share in (r.from_readings, r.similarity - r.from_readings - r.common, r.common)
        )
        for name, r in by_name(scan.reports).items()
    }
    assert parts == EXPECTED
    assert [(own.text, len(own.documents)) for own in scan.common] == [(POPULAR, 4)]
    assert [(own.text, own.set_aside) for own in scan.likely_templates] == [(PROMPT, True)]
    assert all("set aside as the class's prompt" in row.notes[0] for row in scan.authors)
    telling = [{pair.a, pair.b} for pair in scan.pairs if not pair.common]
    assert sorted(sorted(name.split("/")[-2][:3] for name in pair) for pair in telling) == [
        ["Ana", "Ben"],
        ["Ana", "Ben"],
        ["Di ", "Gus"],
    ]
    assert [row.author for row in scan.authors[-3:]] == ["Ana Li (6)", "Cy Day", "Team North"]


@pytest.mark.parametrize("are_named", [True, False], ids=["reading", "against"])
@pytest.mark.parametrize("way", ["files", "one by one", "archive", "shards", "Dask"])
def test_check_gives_the_scans_figures(files, way, are_named, tmp_path, filler, request):
    work, old, readings = files
    outside = [old, *([] if are_named else [readings]), *([] if way == "one by one" else filler)]
    options = {"readings": readings} if are_named else {}
    if way == "files":
        reports = copytrail.check_many(work, [work, *outside], **options)
    elif way == "one by one":
        reports = (copytrail.check(work / name, [*outside, work], **options) for name in CLASS)
    else:
        archive = Archive.create(tmp_path / "archive", shards=1 if way == "archive" else 3)
        archive.add([work, *outside])
        client = request.getfixturevalue("client") if way == "Dask" else None
        reports = archive.check_many(work, client=client, **options)
    found, scanned = by_name(reports), by_name(copytrail.scan(work, outside, **options).reports)
    assert found.keys() == EXPECTED.keys()
    for name, report in found.items():
        assert figures(report) == figures(scanned[name])
        assert report.findings == scanned[name].findings
        assert round(report.similarity * report.words) == sum(EXPECTED[name])


def test_a_late_essay_is_checked_against_the_export_as_its_class(files, write):
    late = write("late.txt", f"{PROMPT}\n\n{CLASS[moodle('Di Fox', 4)][-900:]}")
    report = copytrail.check(late, files[0])
    assert report.set_aside[0].reason == "prompt" and len(report.findings) == 1


def test_the_table_says_why_a_row_deserves_a_look(files, cli):
    arguments = (
        "scan",
        "class.zip",
        "--against",
        "old.zip",
        "--reading",
        "readings",
        "--by",
        "author",
    )
    shown = cli(*arguments, COLUMNS="250").stdout
    assert "From others  From readings  Common" in shown
    assert "is shared with others, most with Gus Orr" in shown
    assert shown.count("is wording that several others have too") == 4
    assert shown.count("Common wording") == 1 and "In Eli 0, Eli 1, Eli 2, Eli 3." in shown
    assert "is from the readings without quotation marks" in shown
    header = cli(*arguments, "--format", "csv").stdout.splitlines()[0]
    assert header.endswith("from_others,from_readings,common,set_aside,look_at")


def test_a_reading_alone_is_enough_to_check_against(files, cli):
    [line] = cli(
        "check", f"class.zip/{moodle('Cy Day', 3)}", "--reading", "readings", "--format", "json"
    ).lines
    assert line["from_readings"] == line["similarity"] > 0 and line["sources"][0]["reading"]
    assert cli("check", "class.zip").returncode == 2
