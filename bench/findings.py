"""What a check of real papers among those of their field reports, beside the last release."""

from collections.abc import Iterator

from bench import corpora
from bench.processes import measure
from bench.release import archives, pythons
from bench.results import Row, share

_WORDS_BY_PASSAGE = """{
    f"{report.document} {source.id}": [passage.words for passage in source.passages]
    for report in Archive.open(names[0]).check_many(names[1:])
    for source in getattr(report, "sources", ())
}"""


def papers() -> Iterator[Row]:
    files = sorted(corpora.corpus("paper-pdfs").glob("*.pdf"))
    files += sorted(corpora.corpus("acl-papers/texts").iterdir())[::8]
    ours, theirs = (
        measure(_WORDS_BY_PASSAGE, archive, *files, python=python).answer
        for python, archive in zip(pythons(), archives("acl-papers/texts"), strict=True)
    )
    for what, most in (
        ("passages", float("inf")),
        ("those from sources that share under 120 words", 120),
    ):
        now, before = (
            sum(len(own) for own in side.values() if sum(own) < most) for side in (ours, theirs)
        )
        yield Row(what, f"{now:,} (0.1.0: {before:,})")
    kept = [name in ours for name, words in theirs.items() if sum(words) >= 200]
    yield share("of the sources that shared 200 words or more in 0.1.0, kept", kept, 0.97)
