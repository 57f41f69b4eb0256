"""Each folder of tests/cases holds a file that once came out wrong, and what is right for it."""

import json
import shutil
from pathlib import Path

import copytrail
import pytest

CASES = sorted(path for path in (Path(__file__).parents[1] / "cases").iterdir())
PICTURES = {"photograph", "picture-in-docx", "picture-in-pdf", "scanned-pdf"}


def check(case, **options):
    [suspect], [source] = case.glob("suspect.*"), case.glob("source.*")
    return next(copytrail.check_many(suspect, source, **options))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case):
    if case.name in PICTURES and not shutil.which("tesseract"):
        pytest.skip("needs Tesseract")
    expected = json.loads((case / "expect.json").read_text())
    report = check(case, exclude_quotes="--exclude-quotes" in expected.get("args", ()))
    if isinstance(report, copytrail.Failure):
        assert "error" in expected.get("unless", ()), report.error
    elif not ("note" in expected.get("unless", ()) and report.notes):
        assert report.similarity >= expected.get("min_similarity", 0)
        assert report.similarity <= expected.get("max_similarity", 1)
        assert "flag" not in expected or expected["flag"] in {flag.kind for flag in report.flags}


@pytest.mark.parametrize("case", [c for c in CASES if c.name in PICTURES], ids=lambda c: c.name)
def test_without_tesseract_a_picture_of_text_is_never_a_plain_zero(case, cli, tmp_path):
    [suspect], [source] = case.glob("suspect.*"), case.glob("source.*")
    done = cli("check", suspect, "--against", source, "--format", "json", PATH=str(tmp_path))
    [line] = done.lines
    assert "install Tesseract" in (line.get("error") or " ".join(line["notes"]))
