"""The class of tests/engine/test_one_class.py, on the server."""

import copytrail
from copytrail import Archive
from copytrail.server.files import Files
from coursework import CLASS, LAST_YEAR, READINGS, essay, figures, moodle
from samples import zipped
from test_drops import reports_in, settled


def test_the_server_gives_the_scans_figures(start, write, tmp_path):
    readings = Archive.create(tmp_path / "readings")
    readings.add(READINGS)
    server = start("--against", readings.path)
    admin = server.admin()
    for name, work in (("old", LAST_YEAR), ("class", CLASS)):
        inbox = admin.post("/collections", name=name).headers["location"]
        admin.post(f"{inbox}/files", {"files": (f"{name}.zip", zipped(work))})
        settled(admin, inbox, len(work))
    admin.post(f"{inbox}/check")
    table = settled(admin, inbox, len(CLASS))
    served = [Files(server.data).report(link.rpartition("/")[2]) for link in reports_in(table)]
    scan = copytrail.scan(
        write("class.zip", zipped(CLASS)), [readings, write("old.zip", zipped(LAST_YEAR))]
    )
    assert {r.text: figures(r) for r in served} == {r.text: figures(r) for r in scan.reports}
    assert table.count("words are set aside as the class") == len(CLASS)
    assert table.count("is wording that several others have too") == 4


def test_the_first_of_a_parallel_class_is_not_the_prompts_origin(start):
    admin = start().admin()
    for name, count in (("parallel", 1), ("class", 5)):
        work = {moodle(f"{name} {n}", n): essay(f"{name} {n}") for n in range(count)}
        inbox = admin.post("/collections", name=name).headers["location"]
        admin.post(f"{inbox}/files", {"files": (f"{name}.zip", zipped(work))})
        settled(admin, inbox, count)
    admin.post(f"{inbox}/check")
    assert settled(admin, inbox, 5).count("words are set aside as the class") == 5
