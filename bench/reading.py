"""Published PDFs: what is recovered of them, and at what cost."""

import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import copytrail

from bench import corpora
from bench.processes import output, python
from bench.results import Row, at_most
from bench.timing import both, race

_READ = """
import sys, copytrail
read = copytrail.read_many(sys.argv[1:], ocr="never")
assert all(isinstance(item, copytrail.Document) for item in read)
"""


def _papers() -> list[Path]:
    folders = corpora.corpus("paper-pdfs"), corpora.corpus("acl-papers") / "pdf"
    return sorted(file for folder in folders for file in folder.glob("*.pdf"))


def _words(text: str) -> list[str]:
    joined = re.sub(r"-\s*\n\s*", "", unicodedata.normalize("NFKC", text))
    return re.findall(r"[^\W\d_]{2,}", joined.lower())


def _body(text: str) -> str:
    """The lines that are neither labels nor headers."""
    lines = text.splitlines()
    counts = Counter(re.sub(r"\d", "", line) for line in lines)
    return "\n".join(
        line for line in lines if len(_words(line)) >= 5 and counts[re.sub(r"\d", "", line)] < 3
    )


def papers() -> Iterator[Row]:
    shares, flags, pages, recognised, noted = [], 0, 0, 0, 0
    for file in _papers():
        document = copytrail.read(file)
        body = Counter(_words(_body(output("pdftotext", file, "-").decode())))
        shares.append((body & Counter(_words(document.text))).total() / body.total())
        flags += len(copytrail.compare(document, copytrail.Document("none")).flags)
        pages += len(document.layout.pages)
        recognised += sum(
            len(_words(document.text[start:end])) for start, end in document.layout.ocr
        )
        noted += any(notice.code == "needs-ocr" for notice in document.notices)
    yield Row(
        f"of pdftotext's body words in {len(shares)} papers ({pages} pages), those recovered",
        f"{statistics.mean(shares):.1%} (the worst paper {min(shares):.1%})",
    )
    yield at_most("flags raised on them", flags, 0, "{}")
    yield Row("words that OCR adds from their figures and tables", f"{recognised}")
    yield Row("papers with a note about a picture that OCR could not read", f"{noted}")
    (ours, theirs), _ = race(
        partial(output, python(), "-c", _READ, *_papers()),
        lambda: [output("pdftotext", file, "-") for file in _papers()],
    )
    yield Row(
        "time to read them without OCR, over pdftotext's",
        f"{ours / theirs:.1f}×{both(ours, theirs)}",
    )
