"""Text that flows, and passages in rows of sentences."""

import random
import textwrap
from itertools import pairwise

import copytrail
import pytest
from copytrail import Document
from copytrail.views.flow import Flow
from copytrail.views.marking import marked
from copytrail.views.sentence_rows import by_sentence
from texts import P, Q, prose


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"{textwrap.fill(P, 50)}\n\n\n{textwrap.fill(Q, 50)}\n", f"{P}\n\n{Q}"),
        (
            "the old har-\r\nbour, a well-\nknown and well-known Anglo-\nSaxon",
            "the old harbour, a well-known and well-known Anglo-Saxon",
        ),
        ("The fog comes\non little cat feet", "The fog comes\non little cat feet"),
        ("港口办公室在春天首次开放\n当时洪水迫使渔船", "港口办公室在春天首次开放当时洪水迫使渔船"),
    ],
)
def test_flow(text, shown):
    flow, rng = Flow(text), random.Random(1)
    for _ in range(50):
        cuts = sorted({0, len(text), *rng.sample(range(len(text)), 6)})
        assert "".join(flow.show(start, end) for start, end in pairwise(cuts)) == shown


@pytest.mark.parametrize("every", [1000, 5])
def test_rows_hold_the_same_sentences_on_both_sides(every):
    source = prose(400, 1)
    edited = " ".join(
        "other" if n % every == 3 and w.isalpha() and w.islower() else w
        for n, w in enumerate(source.split())
    )
    [passage] = copytrail.compare(Document(edited), Document(source)).sources[0].passages
    cut = by_sentence(passage)
    rows = [
        ["".join(text for text, _ in side) for side in marked(cut, piece)] for piece in cut.pieces
    ]
    assert len(rows) > 15 and all(len(ours.split()) == len(theirs.split()) for ours, theirs in rows)
    assert ["".join(side) for side in zip(*rows, strict=True)] == [
        passage.text,
        passage.source_text,
    ]
