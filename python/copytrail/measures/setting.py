"""A measure by name, and how text is prepared for it."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypedDict

from copytrail import _native
from copytrail.errors import InputError
from copytrail.model.document import valid_unicode

_NAME = re.compile(r"([a-z-]+?)(?:-(\d{1,18}))?", re.ASCII)
_LEAST = {family.name: family.least for family in _native.families()}
NAMES = ", ".join(name if least is None else f"{name}-N" for name, least in _LEAST.items())


class Measure(NamedTuple):
    family: str
    parameter: int = 0

    @classmethod
    def named(cls, name: str) -> "Measure":
        found = _NAME.fullmatch(name.strip().lower()) if isinstance(name, str) else None
        if not found or found[1] not in _LEAST or (_LEAST[found[1]] is None) != (found[2] is None):
            raise InputError(f"{name!r} is not a measure; use {NAMES}")
        return cls.of(found[1], int(found[2] or 0))

    @classmethod
    def of(cls, family: str, parameter: int) -> "Measure":
        least = _LEAST[family] or 0
        if not hasattr(parameter, "__index__") or parameter < least:
            raise InputError(f"{family} takes a whole number from {least} up, not {parameter!r}")
        return cls(family, min(int(parameter), sys.maxsize))

    @property
    def name(self) -> str:
        return self.family if _LEAST[self.family] is None else f"{self.family}-{self.parameter}"


@cache
def find_language(name: str) -> _native.Language:
    known = _native.languages()
    for language in known:
        if str(name).lower() in (language.name, language.code):
            return language
    raise InputError(f"{name!r} is not a language here; use {', '.join(k.name for k in known)}")


class PreparationKeywords(TypedDict, total=False):
    stem: bool
    drop_stopwords: bool
    language: str
    segment: bool
    synonyms: bool


@dataclass(frozen=True, slots=True)
class Preparation:
    stem: bool = False
    """Porter's stemmer for English, and Snowball's for other languages."""
    drop_stopwords: bool = False
    language: str = "english"
    """A name or an ISO 639-1 code."""
    segment: bool = False
    """Count Vietnamese words and not syllables. Needs the `vi` extra."""
    synonyms: bool = False
    """Let an English word match one of its WordNet synonyms."""

    def __post_init__(self) -> None:
        language = find_language(self.language)
        object.__setattr__(self, "language", language.name)
        if self.stem and not language.has_stemmer:
            raise InputError(f"there is no stemmer for {language.name}")
        if self.drop_stopwords and not language.has_stopwords:
            raise InputError(f"there is no list of stop words for {language.name}")
        if self.segment and language.code != "vi":
            raise InputError("word segmentation is for Vietnamese; set the language to vietnamese")
        if self.synonyms and language.code != "en":
            raise InputError("synonyms come from WordNet, which is for English")

    @property
    def label(self) -> str:
        steps = {
            "stem": self.stem,
            "stop": self.drop_stopwords,
            "words": self.segment,
            "synonyms": self.synonyms,
        }
        return ", ".join(name for name, used in steps.items() if used) or "plain"

    def spellings(self, text: str) -> list[str]:
        return _native.spellings(self._cleaned([text])[0], self)

    def prepare(self, texts: Sequence[str]) -> _native.Texts:
        cleaned, senses = self._cleaned(texts), None
        if self.synonyms:
            from copytrail.measures.wordnet import senses_of

            # WordNet knows "in" as the inch and "a" as the ampere.
            content_words = Preparation(drop_stopwords=True, language=self.language)
            senses = senses_of(_native.vocabulary(cleaned, content_words))
        return _native.Texts(cleaned, self, senses)

    def _cleaned(self, texts: Sequence[str]) -> list[str]:
        if isinstance(texts, str):
            raise InputError("expected a list of texts, not one text")
        cleaned = []
        for text in texts:
            if not isinstance(text, str):
                raise InputError(f"a measure takes text as a str, not {type(text).__name__}")
            if len(text) > _native.MAX_TEXT_BYTES:
                raise InputError(f"a text is over {_native.MAX_TEXT_BYTES:,} characters long")
            cleaned.append(valid_unicode(text))
        if self.segment:
            from copytrail.measures.vietnamese import join_syllables

            return list(map(join_syllables, cleaned))
        return cleaned
