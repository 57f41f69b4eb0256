import copytrail
import pytest
from copytrail import Archive, Document, Failure, InputError
from texts import P, Q, Z, around, prose


@pytest.fixture
def searched(filler):
    archive = Archive.in_memory()
    archive.add(filler)
    return archive


def ids(report):
    return [source.id for source in report.sources]


@pytest.mark.parametrize("copies", [1, 2, 10, 200, 400])
def test_a_sentence_is_found_however_many_hold_it(copies):
    archive = Archive.in_memory()
    archive.add(Document(around(P, n), f"{n:03}") for n in range(copies))
    report = archive.check(Document(around(P, "essay")))
    assert ids(report) == [f"{n:03}" for n in range(copies)]
    assert [source.unique > 0 for source in report.sources] == [True] + [False] * (copies - 1)


def test_a_copy_that_spans_five_blocks_is_one_passage(searched):
    copied = prose(9000, "copied")
    source = Document(around(copied, 1, words=3000), "book")
    searched.add(source)
    essay = Document(around(copied, 2, words=500))
    [found] = searched.check(essay).sources
    assert [passage.text for passage in found.passages] == [copied]
    assert found.passages == copytrail.compare(essay, source).sources[0].passages
    assert searched.get("book") == source


@pytest.mark.parametrize("before", range(1975, 2005, 6))
def test_a_sentence_across_a_block_boundary_is_found(searched, before):
    searched.add(Document(f"{prose(before, 1)} {P} {prose(1000, 2)}", "source"))
    assert ids(searched.check(Document(around(P, 3)))) == ["source"]


@pytest.mark.parametrize(("copies", "limited"), [(300, False), (1200, True)])
def test_mass_copies_do_not_hide_another_source(copies, limited):
    paragraph = prose(150, "everywhere")
    archive = Archive.in_memory()
    archive.add(Document(around(paragraph, n, 20), f"copy-{n}") for n in range(copies))
    archive.add(Document(around(Q, "rare"), "rare"))
    report = archive.check(Document(f"{paragraph} {Q}"))
    assert (ids(report)[1], report.similarity, report.limited) == ("rare", 1, limited)


def test_a_thesis_with_a_hundred_sources(searched):
    taken = [prose(30, f"taken {n}") for n in range(100)]
    searched.add(Document(around(text, n, 300), f"{n:02}") for n, text in enumerate(taken))
    thesis = " ".join(f"{prose(770, f'own {n}')} {text}" for n, text in enumerate(taken))
    report = searched.check(Document(thesis))
    assert sorted(ids(report)) == [f"{n:02}" for n in range(100)]
    assert sum(source.unique for source in report.sources) == pytest.approx(report.similarity)


def test_an_unrelated_book_has_no_source(searched):
    searched.add(Document(prose(60_000, "one book")))
    assert searched.check(Document(prose(60_000, "another"))).sources == ()


def test_chinese_is_found_inside_a_longer_text(searched):
    before = "这座城市的历史很长。"
    searched.add(Document(f"{before}{Z}\n后来人们修建了新的码头。", "source"))
    [passage] = searched.check(Document(Z)).sources[0].passages
    assert (passage.source_start, passage.source_text) == (len(before), Z)


@pytest.mark.parametrize("text", ["Hi there", "la " * 5000, " ".join(map(str, range(40)))])
def test_copies_without_long_words_are_found(searched, text):
    searched.add(Document(text, "source"))
    assert searched.check(Document(text.upper(), "copy")).similarity == 1


def test_a_document_is_not_its_own_source_but_its_copy_is(searched):
    searched.add([Document(P, "mine"), Document(P, "copy")])
    assert ids(searched.check(Document(P, "mine"))) == ["copy"]


def test_several_archives_answer_as_one(filler, write):
    sources = [Document(around(P, 1), "p"), Document(around(Q, 2), "q"), *filler]
    whole, first, second = (Archive.in_memory() for _ in range(3))
    whole.add(sources)
    first.add(sources[::2])
    second.add(sources[1::2])
    essay = Document(f"{around(P, 3)} {Q}")
    assert copytrail.check(essay, [first, second]) == whole.check(essay)


def test_a_batch_keeps_its_order_and_names_failures(searched, write):
    searched.add(Document(P, "source"))
    batch = [Document(around(P, n), str(n)) for n in range(40)]
    batch.insert(7, write("empty.txt", ""))
    reports = list(searched.check_many(batch))
    assert reports.pop(7) == Failure(str(batch[7]), "is empty")
    assert [(r.document, ids(r)) for r in reports] == [(str(n), ["source"]) for n in range(40)]


def test_results_do_not_depend_on_threads(searched):
    searched.add(Document(around(P, n), str(n)) for n in range(30))
    essay = Document(around(P, "essay"))
    on_all = searched.check(essay)
    try:
        copytrail.set_threads(1)
        assert searched.check(essay) == on_all
    finally:
        copytrail.set_threads(None)


def test_an_empty_archive_clears_nobody(archive):
    with pytest.raises(InputError, match="no documents to check against"):
        archive.check(Document(P))


@pytest.mark.parametrize("copies", [2_001, 50_000])
def test_a_passage_is_found_however_common_it_is(copies):
    paragraph = prose(150, "everywhere")
    archive = Archive.in_memory()
    archive.add(Document(f"{prose(8, n)} {paragraph}", f"{n}") for n in range(copies))
    archive.add(Document(around(Q, "rare"), "rare"))
    edited = " ".join("other" if n % 7 == 3 else word for n, word in enumerate(paragraph.split()))
    for copied in (paragraph, edited, " ".join(paragraph.split()[:25]) + "."):
        report = archive.check(Document(f"{copied} {Q}"))
        assert (report.similarity > 0.95, report.limited, "rare" in ids(report)) == (True,) * 3
        assert [notice.code for notice in report.notices] == ["limited"]
        assert len(report.sources) < 2_000
