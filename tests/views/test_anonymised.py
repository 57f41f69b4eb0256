"""An anonymised page holds no word of a source that the checked document lacks."""

import html
import random
import re

import copytrail
import pytest
from copytrail import Document
from texts import prose


def reworded(text, rng, mark):
    """Each word that it adds, anywhere, carries the mark."""
    words = [f"{mark}{rng.randrange(999)}" if rng.random() < 0.15 else w for w in text.split()]
    return f"Name: {mark}Ana {mark}Li\n{' '.join(words)} {mark}end."


def marks_in(page):
    return set(re.findall(r"zq[a-z]", html.unescape(page), re.I))


@pytest.mark.parametrize("options", [{}, {"sentences": True}, {"exclude_quotes": True}])
@pytest.mark.parametrize("seed", range(8))
def test_the_page_of_one_document(seed, options):
    rng, shared = random.Random(seed), prose(30 + 60 * seed, seed)
    sources = [
        Document(reworded(shared, rng, "zqs"), f"/zqs/{n}zqs.txt", {"author": "zqs"})
        for n in range(3)
    ]
    report = copytrail.check(Document(reworded(shared, rng, "zqd")), sources, **options)
    assert report.similarity > 0.5
    assert marks_in(report.to_html()) == {"zqd", "zqs"}
    assert marks_in(report.to_html(anonymise=True)) == {"zqd"}


@pytest.mark.parametrize("seed", range(4))
def test_the_page_of_a_class_with_one_cover_page(seed):
    rng, cover = random.Random(seed), prose(80, seed)
    marks = [f"zq{letter}" for letter in "abcdef"]
    essays = [
        Document(f"{reworded(cover, rng, mark)} {prose(99, mark)} {mark}hаrbоur", mark)
        for mark in marks
    ]
    scan = copytrail.scan(essays, sentences=True)
    assert marks_in(scan.to_html()) == set(marks) and scan.likely_templates
    assert marks_in(scan.to_html(anonymise=True)) == set()


def test_files_that_were_not_read_give_nothing_away(cli, write, tmp_path):
    write("essay.txt", prose(50, 1))
    write("in/a.txt", prose(50, 1))
    write("in/zqa.zqb", "x")
    write("in/zqc.jsonl", '{"id": "zqd", "text": ""}')
    cli("check", "essay.txt", "--against", "in", "--html", "p.html", "--anonymise")
    page = (tmp_path / "p.html").read_text()
    assert "2 files had no part" in page and marks_in(page) == set()
