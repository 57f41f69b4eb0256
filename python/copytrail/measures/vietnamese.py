"""Vietnamese words, which are one or more syllables with spaces between them."""

import re
import threading
import unicodedata
from functools import lru_cache
from itertools import accumulate

from copytrail.errors import MissingDependencyError

# The core reads through this character, so the syllables around it become one word.
_WORD_JOINER = "\u2063"
_SYLLABLE = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*")
_LOCK = threading.Lock()


def _letters(text: str) -> int:
    """Unlike the text itself, this count survives the segmenter's moving of tone marks."""
    return sum(map(str.isalnum, text))


@lru_cache(4096)
def join_syllables(text: str) -> str:
    """The text with each word's syllables joined, at the same offsets."""
    try:
        from underthesea import word_tokenize
    except ImportError:
        message = "Vietnamese words need the vi extra: pip install '.[vi]' in copytrail's folder"
        raise MissingDependencyError(message) from None

    with _LOCK:
        words = word_tokenize(unicodedata.normalize("NFC", text), use_token_normalize=False)
    word_ends = set(accumulate(map(_letters, words)))
    parts, reached, letters = [], 0, 0
    for syllable in _SYLLABLE.finditer(text):
        gap = text[reached : syllable.start()]
        inside_word = letters and letters not in word_ends and gap.isspace()
        parts += [_WORD_JOINER * len(gap) if inside_word else gap, syllable[0]]
        reached, letters = syllable.end(), letters + _letters(syllable[0])
    return "".join(parts) + text[reached:]
