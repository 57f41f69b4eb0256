"""One suite of cases, through every kind of corpus. They must all agree with `compare`."""

import copytrail
import pytest
from copytrail import Archive, Document, Failure, Profile
from copytrail.model.details import Layout
from texts import P, Q, Z, around, prose

UNSEARCHED = {"searched": 0, "searched_in": []}
LONG = prose(300, "long")
EDITED = " ".join("changed" if n % 6 == 2 else word for n, word in enumerate(LONG.split()))
ENTRY = "Marsh, A. B., & Quill, C. (2011). Tides of northern harbours. Coasts, 4(2), 11-30."
ANA = {"author": "Ana"}


def case(text, source, meta=None, source_meta=None, layout=Layout(), **options):  # noqa: B008
    return Document(text, "essay", meta, layout=layout), Document(source, "s", source_meta), options


CASES = {
    "verbatim": case(around(P, 1), around(P, 2)),
    "identical": case(LONG, LONG),
    "edited": case(around(EDITED, 1), around(LONG, 2, 3000)),
    "patchwork": case(f"{Q} {prose(40, 1)} {P}", f"{P} {prose(2500, 2)} {Q}"),
    "unrelated": case(prose(200, 1), prose(200, 2)),
    "Chinese": case(f"这座城市的历史很长。{Z}", f"{Z}\n后来人们修建了新的码头。"),
    "disguised": case(around(P.replace("o", "о"), 1), around(P, 2)),
    "pages and hidden text": case(
        f"{P} {Q}", f"{P} {Q}", layout=Layout(pages=(0, 40), hidden=((len(P), len(P + Q) + 1),))
    ),
    "references": case(f"{P}\nReferences\n{ENTRY}", f"{P}\nReferences\n{ENTRY}\n{Q}"),
    "template": case(f"{LONG} {P}", f"{LONG} {P} {Q}", templates=Document(LONG)),
    "quotation": case(f'{prose(30, 1)} "{P}" {LONG}', f"{P} {LONG}", exclude_quotes=True),
    "short": case(f"{P} {prose(90, 1)} {LONG}", f"{LONG} {prose(90, 2)} {P}", min_words=30),
    "measures": case(around(P, 1), around(P, 2), measures=["lcs", "cosine-2"], stem=True),
    "sentences": case(around(P, 1), around(P, 2), sentences=True),
    "profile": case(around(LONG, 1), around(LONG, 2), profile=Profile("overlap-3", 0.5)),
    "same author": case(around(P, 1), around(P, 2), ANA, ANA),
    "later": case(around(P, 1), around(P, 2), None, {"date": "2025"}, before="2024"),
}


def expected(essay, source, options):
    """`compare` lists its source even where it shares nothing."""
    report = copytrail.compare(essay, source, **options).to_dict(full=True) | UNSEARCHED
    report["sources"] = [source for source in report["sources"] if source["passages"]]
    return report


@pytest.fixture(params=["documents", "searched", "shards", "Dask"])
def check(request, tmp_path, filler):
    def against(essay, sources, **options):
        if request.param == "documents":
            return next(copytrail.check_many(essay, sources, **options))
        archive = Archive.create(tmp_path / "ar", shards=1 if request.param == "searched" else 3)
        archive.add(sources if options.pop("alone", False) else [*sources, *filler])
        client = request.getfixturevalue("client") if request.param == "Dask" else None
        return next(archive.check_many(essay, client=client, **options))

    against.is_archive = request.param != "documents"
    return against


@pytest.mark.parametrize("name", CASES)
def test_check_agrees_with_compare(check, name):
    essay, source, options = CASES[name]
    assert check(essay, [source], **options).to_dict(full=True) | UNSEARCHED == expected(
        essay, source, options
    )


@pytest.mark.parametrize("name", CASES)
def test_scan_agrees_with_compare(name, filler):
    essay, source, options = CASES[name]
    report = copytrail.compare(essay, source, **options)
    pairs = copytrail.scan(essay, [source, *filler], **options).pairs
    is_case = report.similarity and not report.same_author
    found = report.sources[0]
    assert [(p.a_share, p.passages, p.scores, p.sentences) for p in pairs] == (
        [(report.similarity, found.passages, found.scores, found.sentences)] if is_case else []
    )
    if name not in ("same author", "later"):
        backward = copytrail.compare(source, essay, **options).similarity
        shares = [
            {p.a: p.a_share, p.b: p.b_share}
            for p in copytrail.scan([essay, source], **options).pairs
        ]
        assert shares == ([{"essay": report.similarity, "s": backward}] if is_case else [])


def test_a_document_is_itself_and_has_the_archives_author(check):
    sources = [Document(P, "essay", ANA), Document(around(P, 1), "draft", ANA)]
    report = check(Document(P, "essay"), sources)
    assert ([source.id for source in report.sources], report.same_author) == (["draft"], 1)


def test_a_text_without_an_id_is_not_itself(check):
    assert check(Document(P), [Document(P)]).similarity == 1


def test_another_text_under_its_id_is_an_earlier_version(check):
    report = check(Document(around(P, 1), "essay"), [Document(around(P, 2), "essay")])
    assert [(source.id, source.earlier_version) for source in report.sources] == [("essay", 1)]


def test_a_document_alone_is_not_quietly_cleared(check):
    alone = {"alone": True} if check.is_archive else {}
    report = check(Document(P, "essay"), [Document(P, "essay")], **alone)
    assert [notice.code for notice in report.notices] == ["only-itself"]


def test_a_document_with_nothing_to_count_is_a_failure(check):
    result = check(Document(P, "essay"), [Document(Q)], templates=Document(P))
    assert result == Failure("essay", "has no words left to count (set aside: template)")


def test_a_row_of_metadata_that_fits_nothing_is_named(write, notices, archive, client):
    archive.add(Document(P, "source"))
    table = write("meta.csv", "file,author\nessay,Ana\ntypo.txt,Ben\n")
    for on in (None, client):
        list(archive.check_many(Document(P, "essay"), metadata=table, client=on))
    archive.check(Document(P, "essay"), metadata=table)
    copytrail.compare(Document(P, "essay"), Document(P), metadata=table)
    unused = [notice.document for notice in notices if notice.code == "unused-metadata"]
    assert unused == ["typo.txt"] * 4


def test_sources_that_are_left_out_do_not_use_up_the_limit(check):
    paragraph = prose(60, "everywhere")
    original = Document(paragraph.replace(" tu ", " other "), "first", {"date": "2001"})
    later = [Document(f"{paragraph} {n}", f"{n}", {"date": "2025"}) for n in range(1100)]
    report = check(Document(paragraph), [original, *later], before="2010")
    assert ([source.id for source in report.sources], report.limited) == (["first"], True)
