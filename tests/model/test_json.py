import datetime
import json

import copytrail
import pytest
from copytrail import Document, InputError, Notice, Report, Scan
from copytrail.model.details import Layout, Origin
from copytrail.model.header import Header
from copytrail.store.versions import decoded, encoded
from texts import P, Q, around, prose

TEXT = f'{P.replace("o", "о")} {prose(40, 1)} "{Q}" {prose(30, 2)} unseen'
ESSAY = Document(
    TEXT,
    "/in/essay.pdf",
    origin=Origin("/in/essay.pdf", "bytes", "pdf 1"),
    layout=Layout(pages=(0, 90), hidden=((len(TEXT) - 6, len(TEXT)),)),
    notices=(Notice("partly-read", "Page 3 is blank."), Notice("read-as-text", "It is odd.")),
)
SOURCES = [Document(around(P, 3), "p", {"author": ["Ana", "Ben"]}), Document(around(Q, 4), "q")]


def through_json(result, **how):
    return type(result).from_dict(json.loads(json.dumps(result.to_dict(**how))))


@pytest.mark.parametrize(
    "options",
    [{}, {"sentences": True, "measures": "lcs"}, {"exclude_quotes": True}, {"min_words": 21}],
)
@pytest.mark.parametrize("run", [copytrail.check, copytrail.scan])
def test_a_result_that_has_been_through_json_gives_the_same_page(run, options):
    result = run(ESSAY, SOURCES, **options)
    back = through_json(result, full=True)
    assert isinstance(back, Report | Scan) and back == result
    for anonymise in (False, True):
        assert back.to_html(anonymise=anonymise) == result.to_html(anonymise=anonymise)


def test_the_short_form_gives_the_report_but_no_page():
    report = copytrail.check(ESSAY, SOURCES)
    assert "text" not in report.to_dict() and through_json(report) == report
    assert report.to_dict()["notes"] == ["Page 3 is blank.", "It is odd."]
    with pytest.raises(InputError, match="full=True"):
        through_json(report).to_html()


@pytest.mark.parametrize("plain", [{}, [], {"document": "a", "error": "is empty"}, {"words": "9"}])
def test_what_is_not_a_report_is_refused(plain):
    with pytest.raises(InputError, match="not the JSON form of a Report"):
        Report.from_dict(plain)


def test_a_date_in_metadata_is_json_too():
    source = Document(P, "p", {"date": datetime.date(2024, 1, 31)})
    assert through_json(copytrail.compare(ESSAY, source)).sources[0].meta == {"date": "2024-01-31"}


def test_every_detail_is_stored_and_exported(archive, tmp_path, notices):
    assert repr(decoded(encoded(Header.of(ESSAY)))) == repr(Header.of(ESSAY))
    archive.add(ESSAY)
    archive.export(tmp_path / "all.jsonl")
    assert repr(Header.of(copytrail.read(tmp_path / "all.jsonl"))) == repr(Header.of(ESSAY))
