"""A long text is aligned in parts, and must give what aligning all of it gives."""

import random

from copytrail import Archive, Document, compare
from texts import prose


def places(report, source_id):
    [source] = (source for source in report.sources if source.id == source_id)
    return [(p.start, p.end, p.source_start, p.source_end, p.source_text) for p in source.passages]


def test_parts_of_a_long_document_and_a_long_source_agree_with_the_whole(filler):
    rng = random.Random(2)
    theirs = [f"Naïve {prose(100, f'source {n}')}" for n in range(400)]
    ours = [prose(100, f"thesis {n}") for n in range(300)]
    # Single paragraphs, the two ends, and one passage that runs through three blocks.
    for place, taken in {0: 399, 60: 0, 130: 219, 299: 120}.items():
        words = theirs[taken].split()
        ours[place] = " ".join("so" if rng.random() < 0.05 else word for word in words)
    ours[200:245] = theirs[300:345]
    thesis, book = Document("\n\n".join(ours)), Document("\n\n".join(theirs), "book")
    archive = Archive.in_memory()
    archive.add([*filler, book])
    expected = places(compare(thesis, book), "book")
    assert len(expected) == 5 and places(archive.check(thesis), "book") == expected
