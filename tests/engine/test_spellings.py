"""One word, written in the ways that its script allows."""

import copytrail
import pytest
from copytrail import Document


def same(a, b):
    report = copytrail.compare(Document(a), Document(b), measures="rouge-1")
    return [source.scores["rouge-1"] for source in report.sources] == [1]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("كَتَبَ الطَّالِبُ", "كتب الطالب"),
        ("كتــاب", "كتاب"),
        ("שָׁלוֹם עֲלֵיכֶם", "שלום עליכם"),
        ("یک کتاب", "يك كتاب"),
        ("Ёлка ещё", "елка еще"),
        ("港口辦公室在春天開放", "港口办公室在春天开放"),
        ("港 口 办 公 室 在 春 天 开 放", "港口办公室在春天开放"),
    ],
)
def test_spellings_that_make_no_difference(a, b):
    assert same(a, b)


@pytest.mark.parametrize(
    ("a", "b"), [("cái bàn", "cái bán"), ("мой дом", "мои дом"), ("काम", "कम")]
)
def test_marks_that_make_another_word(a, b):
    assert not same(a, b)
