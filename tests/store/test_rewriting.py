"""What a change of one document costs in a large archive."""

import random

from copytrail import Archive, Document
from texts import P, around


def files(archive):
    return {file: file.stat().st_size for file in archive.path.rglob("*") if file.is_file()}


def test_erasing_rewrites_one_segment_after_any_history(tmp_path, write):
    rng, archive = random.Random(1), Archive.create(tmp_path / "archive")
    for number in range(3):
        # Each version starts in another segment, beside one whose metadata changes later.
        essay = write("essay.txt", around(P, number))
        bulk = (Document(rng.randbytes(100_000).hex(" ", 4), f"{number} {n}") for n in range(170))
        archive.add([essay, Document(around(P, 9), f"notes {number}"), *bulk])
    archive.add(Document(around(P, 9), f"notes {n}", {"author": "Ana"}) for n in range(3))
    assert sum(files(archive).values()) > 80_000_000
    for change in (lambda: archive.remove(essay), lambda: archive.add(Document(P, "1 5"))):
        before = files(archive)
        change()
        written = sum(size for file, size in files(archive).items() if file not in before)
        assert written <= 40_000_000
    assert written > 10_000_000
    found = {source.id for source in archive.check(Document(P)).sources}
    assert found == {"1 5", "notes 0", "notes 1", "notes 2"}
    assert not list(archive.path.rglob("*.del"))
