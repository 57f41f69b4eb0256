"""Sets of a document's words, by position. They have `&`, `|`, `-`, `len` and `runs`."""

from copytrail._native import WordSet

union = WordSet.union
held_by = WordSet.held_by
NO_WORDS = WordSet()

__all__ = ["NO_WORDS", "WordSet", "held_by", "union"]
