import math
import random
from collections import Counter

import numpy as np
import pytest
from copytrail import InputError, measures
from copytrail.measures.setting import Measure, Preparation
from texts import P, Z

NAMES = ["rouge-1", "rouge-3", "lcs", "skip-bigram-0", "skip-bigram-3", "overlap-2", "cosine-2"]
NAMES += ["gst-1", "gst-2", "gst-4"]


def grams(words, n):
    return Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1))


def skips(words, distance):
    return Counter((x, y) for i, x in enumerate(words) for y in words[i + 1 : i + distance + 2])


def slow_lcs(a, b):
    row = [0] * (len(b) + 1)
    for x in a:
        previous, row = row, [0]
        for j, y in enumerate(b):
            row.append(previous[j] + 1 if x == y else max(previous[j + 1], row[j]))
    return row[-1]


def slow_score(a, b, name):
    """Tiling has its twin in the Rust tests."""
    family, size = Measure.named(name)
    a, b = a.split(), b.split()
    if family == "lcs":
        return 2 * slow_lcs(a, b) / max(len(a) + len(b), 1)
    x, y = ((skips if family == "skip-bigram" else grams)(words, size) for words in (a, b))
    if not x & y:
        return 0
    if family == "overlap":
        return len(x.keys() & y.keys()) / min(len(x), len(y))
    if family == "cosine":
        return sum(x[k] * y[k] for k in x) / math.hypot(*x.values()) / math.hypot(*y.values())
    return 2 * (x & y).total() / (x.total() + y.total())


def random_texts(seed, count, lengths=(0, 1, 2, 3, 5, 9, 20, 63, 64, 65, 130)):
    rng = random.Random(seed)
    vocabularies = ["ab", "abcde", "abcdefghijklmnop", "vwxyz"]
    return [
        " ".join(rng.choices(rng.choice(vocabularies), k=rng.choice(lengths))) for _ in range(count)
    ]


@pytest.mark.parametrize("name", NAMES[:7])
def test_each_measure_agrees_with_its_slow_twin(name):
    for a, b in zip(random_texts(1, 250), random_texts(2, 250), strict=True):
        assert measures.score(a, b, name) == pytest.approx(slow_score(a, b, name))


def test_long_subsequences_carry_between_strips():
    texts = random_texts(3, 12, lengths=(511, 512, 513, 1100))
    for a, b in zip(texts[::2], texts[1::2], strict=True):
        assert measures.lcs(a, b).f == pytest.approx(slow_score(a, b, "lcs"))


@pytest.mark.parametrize("name", NAMES)
def test_the_bulk_kernels_agree_with_single_pairs(name):
    rows, columns = random_texts(4, 25), random_texts(5, 30)
    expected = np.array([[measures.score(a, b, name) for b in columns] for a in rows])
    assert np.array_equal(measures.matrix(rows, columns, name), expected)
    for threshold in (0.01, 0.5, 1):
        cells = [(i, j, expected[i, j]) for i, j in np.argwhere(expected >= threshold).tolist()]
        assert measures.pairs_at_least(rows, columns, name, threshold) == cells
    among = measures.pairs_at_least(rows, rows, name, 0.3)
    assert measures.pairs_at_least(rows, None, name, 0.3) == [p for p in among if p[0] < p[1]]


@pytest.mark.parametrize("listed", [30, 600])
def test_sharing_work_between_settings_changes_nothing(listed):
    texts, rng = random_texts(6, 40), random.Random(7)
    pairs = [(rng.randrange(40), rng.randrange(40)) for _ in range(listed)]
    prepared = Preparation().prepare(texts)
    columns = prepared.score_pairs(prepared, pairs, list(map(Measure.named, NAMES)))
    for name, column in zip(NAMES, columns, strict=True):
        expected = [measures.score(texts[i], texts[j], name) for i, j in pairs]
        assert np.frombuffer(column).tolist() == expected


def test_the_papers_worked_examples():
    assert measures.rouge_n("the " * 7, "the cat is on the mat", n=1).precision == 2 / 7
    reference = "Police killed the gunman"
    assert measures.lcs("Police kill the gunman", reference).recall == 3 / 4
    assert measures.lcs("The gunman kills police", reference).recall == 2 / 4
    assert measures.skip_bigram("Andy apple", "Andy eats an apple") == measures.Score(
        1, 1 / 6, 2 / 7
    )


def test_cases_that_other_tools_get_wrong():
    assert tuple(measures.rouge_n("red blue blue", "red red red blue", n=1))[:2] == (2 / 3, 1 / 2)
    assert measures.rouge_n("bàn cá má", "bán cà mà", n=1).f == 0
    assert measures.overlap("yes", "no") == measures.cosine("", "") == measures.gst("", "") == 0
    assert measures.lcs("a " * 20_000, "b " * 20_000).f == 0
    assert measures.lcs("x a b c d", "a b c d x").recall == 4 / 5
    assert (
        measures.gst("a b a b c", "b a b c a", 2)
        == measures.gst("b a b c a", "a b a b c", 2)
        == 0.8
    )
    assert [measures.score(Z, Z, name) for name in NAMES] == [1] * len(NAMES)
    assert measures.gst("la " * 200_000, "la " * 200_000) == 1
    assert measures.matrix([], [P], "lcs").shape == (0, 1)


def test_agreement_with_rouge_score_on_ascii():
    scorer = pytest.importorskip("rouge_score.rouge_scorer").RougeScorer(
        ["rouge1", "rouge3", "rougeL"]
    )
    rng = random.Random(8)
    words = [*P.split(), "it's", "3.5", "well-known", "A_B", "(x)", "\n"]
    for _ in range(200):
        a, b = (
            " ".join(rng.choices(words[rng.randrange(20) :], k=rng.randint(0, 40))) for _ in "ab"
        )
        ours = [measures.rouge_n(a, b, 1), measures.rouge_n(a, b, 3), measures.lcs(a, b)]
        for score, theirs in zip(ours, scorer.score(b, a).values(), strict=True):
            assert tuple(score) == pytest.approx(tuple(theirs))


def test_chunks_stems_and_stop_words():
    assert measures.chunks("The cat, the CAT") == {("the", "cat"): 2, ("cat", "the"): 1}
    assert measures.chunks("too short", n=10**12) == {}
    found = measures.chunks("They're generalizing the research", 1, stem=True, drop_stopwords=True)
    assert list(found) == [("gener",), ("research",)]
    assert (
        measures.lcs("die Häuser", "das Haus", stem=True, drop_stopwords=True, language="de").f == 1
    )


def test_the_stemmer_agrees_with_nltk_on_wordnets_vocabulary(corpus):
    from nltk.stem.porter import PorterStemmer

    folder = corpus("nltk_data") / "corpora/wordnet"
    text = " ".join(file.read_text() for file in folder.glob("data.*"))
    words = sorted(word for (word,) in measures.chunks(text, 1) if word.isalpha())
    oracle = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)
    ours = Preparation(stem=True).spellings(" ".join(words))
    assert len(words) > 90_000
    assert [(w, s) for w, s in zip(words, ours, strict=True) if s != oracle.stem(w)] == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: measures.score(P, P, "rouge-L"), "not a measure"),
        (lambda: measures.rouge_n(P, P, n=0), "from 1 up"),
        (lambda: measures.gst(P, None), "str"),
        (lambda: measures.matrix(P, [P], "lcs"), "list of texts"),
        (lambda: measures.lcs(P, P, language="klingon"), "not a language"),
        (lambda: measures.lcs(P, P, language="vi", stem=True), "no stemmer"),
        (lambda: measures.pairs_at_least([P], [P], "lcs", 0), "above 0"),
        (lambda: measures.skip_bigram("a " * 30_000, P, 10**30), "smaller"),
    ],
)
def test_bad_arguments_are_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.fixture
def wordnet(corpus, monkeypatch):
    import nltk

    monkeypatch.setattr(nltk.data, "path", [str(corpus("nltk_data"))])


def test_a_word_matches_at_most_one_synonym(wordnet):
    a, b = "she bought a big car", "she purchased a large automobile"
    assert (measures.rouge_n(a, b).f, measures.rouge_n(a, b, synonyms=True).f) == (0, 1)
    assert measures.rouge_n("car auto", "automobile", 1, synonyms=True).precision == 1 / 2
    assert measures.rouge_n("in", "inch", 1, synonyms=True).f == 0
    assert measures.matrix([a], [b, P], "gst-3", synonyms=True, stem=True).tolist() == [[1, 0]]


def test_missing_wordnet_names_the_command(cli, write, tmp_path):
    write("a.txt", P)
    nowhere = {"NLTK_DATA": str(tmp_path), "HOME": str(tmp_path)}
    done = cli("compare", "a.txt", "a.txt", "--sentences", "--synonyms", **nowhere)
    assert (done.returncode, "-m nltk.downloader wordnet" in done.stderr) == (2, True)


def test_vietnamese_words_keep_their_offsets():
    pytest.importorskip("underthesea")
    from copytrail.measures.vietnamese import join_syllables

    text = "Xử lý ngôn ngữ tự nhiên là một lĩnh vực rất khó, hoà bình."
    assert join_syllables(text).replace("\u2063", " ") == text
    words = measures.chunks(text, 1, language="vi", segment=True)
    assert {("ngôn ngữ",), ("lĩnh vực",), ("hoà bình",)} <= words.keys()
    assert ("ngôn",) in measures.chunks(text, 1, language="vi")
