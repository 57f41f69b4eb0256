import csv
import gc
import io
import random
from itertools import combinations

import copytrail
import pytest
from copytrail import Archive, Document, InputError, Profile, SkippedFileWarning, measures
from texts import P, Q, around, prose


def documents(**texts):
    return [Document(text, name) for name, text in texts.items()]


def named_pairs(scan):
    return [(pair.a, pair.b) for pair in scan.pairs]


def test_pairs_are_ranked_and_clustered():
    long = prose(200, "long")
    scan = copytrail.scan(
        documents(a=around(P, 1), b=around(P, 2, 200), c=long, d=around(long, 3), e=prose(300, 4))
    )
    assert [(p.a, p.b, p.a_share, p.b_share, p.cluster) for p in scan.pairs] == [
        ("c", "d", 1, 200 / 320, 1),
        ("a", "b", 21 / 141, 21 / 421, 2),
    ]
    assert [cluster.documents for cluster in scan.clusters] == [("c", "d"), ("a", "b")]
    assert [row["text"] for row in scan.passage_rows()] == [long, P]
    assert scan.pair_rows()[1]["words"] == 21


def test_neither_order_nor_names_matter():
    texts, rng = [around(f"{P} {Q}" if n % 2 else P, n) for n in range(8)], random.Random(1)

    def by_content():
        names = {f"{rng.random()}": text for text in rng.sample(texts, len(texts))}
        pairs = copytrail.scan(documents(**names)).pairs
        return [(names[p.a], names[p.b], p.a_share, p.b_share, p.passages) for p in pairs]

    assert len(by_content()) == 28
    assert by_content() == by_content()


def test_the_index_finds_what_comparing_every_pair_finds():
    rng, pool = random.Random(2), [prose(30, f"shared {n}") for n in range(25)]
    given = [Document(around(rng.choice(pool), n), f"{n:02}") for n in range(40)]
    expected = {
        (a.id, b.id) for a, b in combinations(given, 2) if copytrail.compare(a, b).similarity
    }
    scan = copytrail.scan(given)
    assert {tuple(sorted(pair)) for pair in named_pairs(scan)} == expected
    assert scan.aligned < 2 * len(expected)


def test_mass_copies_are_one_cluster_aligned_once():
    essay = prose(800, 1)
    scan = copytrail.scan(Document(essay, f"{n}") for n in range(500))
    assert [len(cluster.documents) for cluster in scan.clusters] == [500] and scan.aligned == 1
    assert len(scan.pairs) < 5000 and [notice.code for notice in scan.notices] == ["limited"]
    assert {row.similarity for row in scan.authors} == {1}
    page = scan.to_html()
    assert len(page) < 4_000_000 and "Left out of this page" in page


def test_near_copies_are_one_cluster_in_which_each_has_its_closest():
    rng, words = random.Random(1), prose(200, 1).split()

    def edited(words, count):
        changed = rng.sample(range(len(words)), count)
        return [f"new{rng.randrange(9999)}" if n in changed else w for n, w in enumerate(words)]

    families = [edited(words, 12), edited(words, 12)]
    texts = {f"{n}": " ".join(edited(families[n % 2], 6)) for n in range(240)}
    texts |= {"twin": f"{texts['7']} Yes.", "11": f"{texts['11']} {P}", "outsider": around(P, 1)}
    scan = copytrail.scan(texts)
    assert [len(cluster.documents) for cluster in scan.clusters] == [242]
    assert len(scan.pairs) < 2500 and "limited" in [notice.code for notice in scan.notices]
    assert {("7", "twin"), ("11", "outsider")} <= {tuple(sorted((p.a, p.b))) for p in scan.pairs}


def test_a_class_that_shares_a_paragraph_has_every_pair():
    texts = {f"{n}": around(f"{P} {Q}", n, 100) for n in range(40)}
    scan = copytrail.scan(texts, keep_stock=True)
    assert (len(scan.pairs), scan.notices) == (40 * 39 // 2, ())


def test_old_is_never_paired_with_old():
    archive = Archive.in_memory()
    archive.add(documents(old1=around(P, 1), old2=around(P, 1)))
    scan = copytrail.scan(documents(new=around(P, 2)), archive)
    assert named_pairs(scan) == [("new", "old1"), ("new", "old2")]
    assert all(pair.archived and pair.b_share == 21 / 141 for pair in scan.pairs)


def test_a_set_that_is_also_archived_is_paired_once(archive, write, tmp_path):
    archive.add([write("old/a.txt", around(P, 1)), write("old/b.txt", around(P, 2))])
    assert len(copytrail.scan(tmp_path / "old", archive).pairs) == 1


def test_more_near_copies_than_the_limit_are_one_cluster():
    paragraph = prose(40, "everywhere")
    scan = copytrail.scan(Document(f"{paragraph} {prose(5, n)}", f"{n}") for n in range(2_001))
    [cluster] = scan.clusters
    assert (len(cluster.documents), [notice.code for notice in scan.notices]) == (
        2_001,
        ["limited"],
    )
    assert len(scan.pairs) < 50 * 2_001


def test_two_who_copied_one_source_are_no_pair():
    scan = copytrail.scan(
        documents(ana=around(P, 1), ben=around(P, 2)), documents(web=around(P, 3))
    )
    assert sorted(named_pairs(scan)) == [("ana", "web"), ("ben", "web")]
    assert scan.clusters == (copytrail.Cluster(1, ("ana", "ben"), ("web",)),)


def test_two_who_share_more_than_their_source_are_shown_with_it():
    web = prose(100, "web")
    scan = copytrail.scan(
        documents(ana=around(f"{web} {P}", 1), ben=around(f"{web} {P}", 2)), documents(web=web)
    )
    [between] = [pair for pair in scan.pairs if not pair.archived]
    assert between.common_sources == ("web",)


def test_one_authors_drafts_are_no_case(write, tmp_path):
    for n, name in enumerate(["ana/draft.txt", "ana/final/essay.txt", "ben/essay.txt"]):
        write(f"class/{name}", around(P, n))
    scan = copytrail.scan(tmp_path / "class", author_from="folder")
    assert [sum("/ben/" in name for name in pair) for pair in named_pairs(scan)] == [1, 1]
    write("class/ben/draft.txt", P)
    with pytest.raises(InputError, match="every document has the author 'ben'"):
        copytrail.scan(tmp_path / "class/ben", author_from="folder")


def test_a_prompt_is_pointed_out_and_set_aside():
    prompt = prose(60, "prompt")
    essays = [Document(f"{prompt}\n\n{prose(200, n)}") for n in range(6)]
    scan = copytrail.scan(essays)
    assert (scan.pairs, scan.likely_templates) == ((), (copytrail.LikelyTemplate(prompt, 6, True),))
    scan = copytrail.scan(essays, keep_stock=True)
    assert (len(scan.pairs), scan.likely_templates) == (15, (copytrail.LikelyTemplate(prompt, 6),))
    with pytest.warns(SkippedFileWarning, match="no words left"):
        scan = copytrail.scan([*essays, Document(prompt, "blank")], templates=Document(prompt))
    assert (scan.pairs, scan.likely_templates, scan.failed[0].document) == ((), (), "blank")


@pytest.mark.parametrize("measure", ["cosine-1", "lcs", "gst-2"])
def test_a_profile_gives_exactly_the_pairs_at_its_threshold(measure):
    texts = [prose(80, n % 18) for n in range(20)]
    scores = measures.matrix(texts, texts, measure)
    threshold = sorted(scores[i, j] for i, j in combinations(range(20), 2))[-12]
    given = [Document(text, f"{n}") for n, text in enumerate(texts)]
    scan = copytrail.scan(given, profile=Profile(measure, threshold))
    found = {tuple(sorted(map(int, (p.a, p.b)))): p.scores[measure] for p in scan.pairs}
    assert found == {ij: scores[ij] for ij in combinations(range(20), 2) if scores[ij] >= threshold}


def test_the_command(cli, write):
    write("class/=1+1.txt", around(P, 1))
    write("class/b.txt", around(P, 2, 99))
    write("class/empty.txt", "")
    done = cli("scan", "class", "--full")
    assert (done.returncode, done.stdout.splitlines()[0]) == (
        3,
        "2 documents, 1 similar pair in 1 cluster",
    )
    pair, failure = cli("scan", "class", "--format", "json").lines
    assert {"a", "b", "similarity", "a_share", "b_share", "cluster", "passages"} <= pair.keys()
    assert failure["error"] == "is empty"
    done = cli("scan", "class", "--format", "csv", "--fail-above", "0.1")
    assert (done.returncode, next(csv.DictReader(io.StringIO(done.stdout)))["words"]) == (1, "21")
    assert cli("scan", "class/b.txt").returncode == 2


def test_clough_answers_are_paired_with_their_originals(corpus):
    folder = corpus("clough")
    with (folder / "labels.csv").open() as labels:
        copied = {frozenset(row[:2]) for row in csv.reader(labels) if row[2] == "1"}
    pairs = named_pairs(copytrail.scan(folder / "texts"))
    found = {frozenset(name.removeprefix(f"{folder}/") for name in pair) for pair in pairs}
    found = {pair for pair in found if any("orig_" in name for name in pair)}
    assert 2 * len(found & copied) / (len(found) + len(copied)) >= 0.95


def test_a_wholly_quoted_document_does_not_end_a_scan():
    given = documents(a=f'"{P}"', b=f"{P} {Q}", c=Q)
    with pytest.warns(SkippedFileWarning, match="a: has no words left"):
        assert ("c", "b") in named_pairs(copytrail.scan(given, exclude_quotes=True))


def test_a_stray_file_does_not_make_one_author_of_a_class(write, tmp_path):
    for name in ("readme.txt", "all/ana/essay.txt", "all/ben/essay.txt"):
        write(f"class/{name}", P)
    with pytest.raises(InputError, match="the author 'all'"):
        copytrail.scan(tmp_path / "class", author_from="folder")


def test_the_garbage_collector_is_left_as_it_was():
    usual = gc.get_threshold()
    copytrail.scan(documents(a=P, b=P))
    with pytest.raises(InputError):
        copytrail.scan(documents(a=P))
    assert gc.get_threshold() == usual
