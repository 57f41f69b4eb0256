"""A sentence can be dressed up as a reference's title. Its source tells which of the two it is."""

import re
from collections.abc import Iterable

from copytrail.engine.candidates import Candidate
from copytrail.engine.rules.reference_lists import entry_end
from copytrail.model.alignment import Alignment, Piece
from copytrail.model.word_sets import WordSet

# In identical words. Less is no passage.
_SHORTEST = 12
_ENDS_SENTENCE = re.compile(r"[.!?。！？][\"”’)]*\Z")
_SHORTEST_NEIGHBOUR = 5
# On a line of its own, and without the marks that part an entry.
_HEADING = re.compile(r"\s*[^\n.,。，]{1,60}\n\s*|\s*\n[^\n.,。，]{1,60}")


def prose_among(references: WordSet, candidates: Iterable[Candidate]) -> WordSet:
    """The words of a reference list that some source has in the midst of its prose."""
    return references & WordSet(
        piece.words
        for candidate in candidates
        for passage in candidate.passages
        if len(passage.identical & references) >= _SHORTEST
        for piece in passage.alignment.pieces
        if len(passage.identical & references & WordSet([piece.words])) >= _SHORTEST
        and _is_prose_in_source(passage.alignment, piece)
    )


def _is_prose_in_source(found: Alignment, piece: Piece) -> bool:
    """An entry has names or numbers beside its title, and a work's own title has no full stop."""
    text = found.source_text[piece.span[2] - found.span[2] : piece.span[3] - found.span[2]]
    before, after = piece.context
    is_sentence = _ENDS_SENTENCE.search(text) or (after and "\n" not in after[:3])
    neighbours = [part for part in (before, after) if part.strip() and not _HEADING.fullmatch(part)]
    if not (is_sentence and all(map(_is_running_text, (text, *neighbours)))):
        return False
    return not any(map(entry_end, text.splitlines()))


def _is_running_text(text: str) -> bool:
    words = re.findall(r"\w+", text)
    particulars = sum(word[0].isupper() or word[0].isdecimal() for word in words[1:])
    is_long = len(words) >= _SHORTEST_NEIGHBOUR or len(text) > 3 * _SHORTEST_NEIGHBOUR * len(words)
    return is_long and 2 * particulars < len(words)
