"""Whether a text is in a language that the model was trained on."""

from collections import Counter

import py3langid

# ISO 639-1, from the model's card.
SUPPORTED = frozenset(
    [
        "ar",
        "bg",
        "ca",
        "cs",
        "da",
        "de",
        "el",
        "en",
        "es",
        "et",
        "fa",
        "fi",
        "fr",
        "gl",
        "gu",
        "he",
        "hi",
        "hr",
        "hu",
        "hy",
        "id",
        "it",
        "ja",
        "ka",
        "ko",
        "ku",
        "lt",
        "lv",
        "mk",
        "mn",
        "mr",
        "ms",
        "my",
        "nb",
        "nl",
        "no",
        "pl",
        "pt",
        "ro",
        "ru",
        "sk",
        "sl",
        "sq",
        "sr",
        "sv",
        "th",
        "tr",
        "uk",
        "ur",
        "vi",
        "zh",
    ]
)
_SAMPLES, _SAMPLE_CHARACTERS = 5, 600


def unsupported_language(text: str) -> str | None:
    """Its code, if most of some samples are in one."""
    starts = range(0, len(text), max(_SAMPLE_CHARACTERS, len(text) // _SAMPLES + 1))
    found = Counter(py3langid.classify(text[at : at + _SAMPLE_CHARACTERS])[0] for at in starts)
    others = Counter({code: count for code, count in found.items() if code not in SUPPORTED})
    return str(others.most_common(1)[0][0]) if 2 * others.total() > found.total() else None
