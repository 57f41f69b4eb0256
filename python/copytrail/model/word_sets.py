"""Sets of a document's words, by position. They have `&`, `|`, `-`, `len` and `runs`."""

from copytrail._native import WordSet

union = WordSet.union
NO_WORDS = WordSet()

__all__ = ["NO_WORDS", "WordSet", "union"]
