"""The rules' quick searches against plain ones."""

import random
import re

from copytrail._native import Pattern
from copytrail.engine.rules import sentences


def texts(parts):
    rng = random.Random(1)
    return ["".join(rng.choices(parts, k=rng.randrange(300))) for _ in range(200)]


def test_a_pattern_counts_characters_as_python_does():
    source = r"thank|cảm ơn|感谢|[0-9][ \t\r]*\n"
    pattern = Pattern(source)
    for text in texts(["thank", "cảm", " ", "ơn", "感谢", "😀", "é", "7", "\r", "\n"]):
        assert pattern.starts(text) == [found.start() for found in re.finditer(source, text)]


def test_sentences_end_where_the_plain_pattern_says():
    plain = re.compile(
        r"(?<!\b[A-Z])(?<!\b(?:No|no|Dr|Mr|Ms|St))(?<!\b(?:Mrs|Nos|Inc|Ltd))"
        r"(?<!\b(?:Prof|Dept|Univ))[.!?][\"”’)]?\s+(?![a-z\d(]|Ltd\b|Inc\b)"
        r"|[。！？]|\n[ \t\r]*\n\s*"
    )
    for text in texts([*".. !?。”)(\n\n\r", "J", "Dr", "Inc", "Prof", "word", "Word", "7", ". "]):
        expected = [found.span() for found in plain.finditer(text)]
        assert [found.span() for found in sentences._END.finditer(text)] == expected
