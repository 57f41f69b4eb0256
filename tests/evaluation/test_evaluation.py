import math

import pytest
from copytrail import SkippedFileWarning, Span
from copytrail.evaluation import evaluate
from copytrail.evaluation.plagdet import quality
from texts import P, around


def test_a_case_found_in_two_parts_beside_a_false_detection():
    found = [Span(0, 30, 0, 30), Span(50, 70, 50, 70), Span(0, 100, 500, 600)]
    result = quality("", [([Span(0, 100, 0, 100)], found)])
    assert (result.recall, result.precision, result.granularity) == (0.5, 2 / 3, 2)
    assert result.plagdet == pytest.approx(4 / 7 / math.log2(3))


def test_a_small_corpus(write, cli):
    suspect, source = around(P, 1), around(P, 2)
    write("pan/pairs", "s.txt d.txt\n")
    write("pan/susp/s.txt", suspect)
    write("pan/src/d.txt", source)
    write(
        "pan/02-copied/s-d.xml",
        f'<document><feature name="about"/><feature name="plagiarism" '
        f'this_offset="{suspect.index(P)}" this_length="{len(P)}" '
        f'source_offset="{source.index(P)}" source_length="{len(P)}"/></document>',
    )
    lines = cli("evaluate", "pan", "--format", "json").lines
    assert [(line["kind"], line["plagdet"]) for line in lines] == [("02-copied", 1), ("overall", 1)]


def test_pans_baseline_gets_pans_figures(corpus):
    overall = evaluate(corpus("pan13"), corpus("pan13-baseline")).overall
    figures = overall.plagdet, overall.recall, overall.precision, overall.granularity
    assert figures == pytest.approx((0.431573, 0.354483, 0.923521, 1.276938), abs=1e-6)


def test_the_aligner_on_pan13(corpus):
    with pytest.warns(SkippedFileWarning):
        result = evaluate(corpus("pan13"))
    assert result.overall.plagdet >= 0.935
    assert result.overall.precision >= 0.95
    assert result.kinds[1].plagdet >= 0.975
