"""The keywords that `check`, `compare` and `scan` share."""

import datetime
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any, Unpack

from copytrail import _native
from copytrail.document import Document, Inputs, PathLike
from copytrail.errors import InputError, ReadError
from copytrail.measures.setting import Measure, Preparation, PreparationKeywords
from copytrail.metadata import Metadata, MetadataTable, parse_date, require_date
from copytrail.profile import Profile
from copytrail.reading import read_many
from copytrail.report import Failure


class Keywords(PreparationKeywords, total=False):
    templates: Inputs
    """Prompts and boilerplate to set aside."""
    keep_references: bool
    exclude_quotes: bool
    """Set aside the reused words that are inside quotation marks."""
    min_words: int
    """Leave out shorter passages."""
    exclude_sources: str | Sequence[str]
    """Leave out the sources whose id, file name or folder fits one of these patterns."""
    before: datetime.date | str | None
    """Leave out the sources dated later. Undated ones stay."""
    author: str | None
    """The author of the checked documents, where they name none."""
    metadata: Metadata | None
    """Metadata of the checked documents: a CSV file, or a mapping by path or id."""
    measures: str | Sequence[str]
    """Whole-document scores to add, by name. The preparation keywords apply to them."""
    sentences: bool
    """List the sentence pairs that reach one of the six recommended thresholds."""
    min_sentence_words: int
    profile: Profile | PathLike | None
    """Gives each source its score and the verdict `similar`."""


@dataclass(frozen=True, slots=True)
class Options:
    templates: tuple[str, ...]
    """Their texts."""
    keep_references: bool
    exclude_quotes: bool
    min_words: int
    exclude_sources: tuple[str, ...]
    before: datetime.date | None
    author: str | None
    metadata: MetadataTable
    measures: tuple[str, ...]
    preparation: Preparation
    sentences: bool
    min_sentence_words: int
    profile: Profile | None

    @classmethod
    def of(cls, **given: Unpack[Keywords]) -> "Options":
        unknown = given.keys() - Keywords.__optional_keys__
        if unknown:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        profile, before = given.get("profile"), given.get("before")
        names = (Measure.named(name).name for name in _several(given.get("measures", ())))
        options = cls(
            templates=_template_texts(given.get("templates")),
            keep_references=given.get("keep_references", False),
            exclude_quotes=given.get("exclude_quotes", False),
            min_words=given.get("min_words", 0),
            exclude_sources=_several(given.get("exclude_sources", ())),
            before=None if before is None else require_date(before, "before"),
            author=given.get("author"),
            metadata=MetadataTable(given.get("metadata")),
            measures=tuple(dict.fromkeys(names)),
            preparation=Preparation(
                stem=given.get("stem", False),
                drop_stopwords=given.get("drop_stopwords", False),
                language=given.get("language", "english"),
                segment=given.get("segment", False),
                synonyms=given.get("synonyms", False),
            ),
            sentences=given.get("sentences", False),
            min_sentence_words=given.get("min_sentence_words", 5),
            profile=profile if isinstance(profile, Profile | None) else Profile.load(profile),
        )
        options._refuse_what_would_be_ignored()
        return options

    @property
    def needs_source_text(self) -> bool:
        return bool(self.measures) or self.judges_every_candidate

    @property
    def judges_every_candidate(self) -> bool:
        """Whether a source can be listed without a passage."""
        return self.sentences or self.profile is not None

    @property
    def described(self) -> tuple[str, ...]:
        """For a page that may be sent on, so without any name or path."""
        profile = self.profile
        settings = [
            "reference lists counted" if self.keep_references else "reference lists set aside",
            "quotations set aside" if self.exclude_quotes else "quotations counted",
            self.templates and f"templates set aside: {len(self.templates)}",
            self.min_words and f"passages under {self.min_words} words left out",
            self.exclude_sources and f"patterns of sources left out: {len(self.exclude_sources)}",
            self.before and f"sources after {self.before} left out",
            self.measures and f"measures {', '.join(self.measures)} ({self.preparation.label})",
            self.sentences and "sentences compared",
            profile and f"profile {profile.measure} ≥ {profile.threshold:.3g} on {profile.unit}",
        ]
        return tuple(setting for setting in settings if isinstance(setting, str))

    def without_templates(self, text: str) -> str:
        """For whole-document scores, which a shared prompt would otherwise raise."""
        spans = _native.template_spans(text, self.templates) if self.templates else []
        cuts = [0, *(end for span in spans for end in span), len(text)]
        return " ".join(text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))

    def with_metadata(self, document: Document) -> Document:
        document = self.metadata.apply(document)
        if self.author and not document.meta.get("author"):
            return replace(document, meta={**document.meta, "author": self.author})
        return document

    def reason_to_leave_out(self, source_id: str, meta: Mapping[str, Any]) -> str | None:
        if any(_fits(source_id, pattern) for pattern in self.exclude_sources):
            return "excluded"
        date = self.before and parse_date(meta.get("date"))
        return "later" if self.before and date and date > self.before else None

    def _refuse_what_would_be_ignored(self) -> None:
        how, profile = self.preparation, self.profile
        if (how.stem or how.drop_stopwords) and not self.measures:
            raise InputError("stemming and stop words apply to a measure; name one with --measure")
        if (how.synonyms or how.segment) and not (self.measures or self.sentences):
            raise InputError("synonyms and segmentation need --measure or --sentences")
        differs = profile and (profile.unit == "sentences" or profile.preparation != how)
        if profile and differs and profile.measure in self.measures:
            raise InputError(f"the profile already scores {profile.measure}, in another way")
        if how.synonyms or how.segment:
            how.prepare([""])  # fails now, and not for each document, if something is missing


def _several(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _template_texts(given: Inputs | None) -> tuple[str, ...]:
    texts = []
    for item in read_many(given) if given else ():
        if isinstance(item, Failure):
            raise InputError(f"the template {ReadError(item.document, item.error)}")
        texts.append(item.text)
    return tuple(texts)


def _fits(source_id: str, pattern: str) -> bool:
    """A pattern may be the whole id, its end, or one of its folders."""
    name, pattern = (text.replace(os.sep, "/").rstrip("/") for text in (source_id, pattern))
    pattern = pattern.removeprefix("./").lstrip("/")
    wrapped = f"/{name}/"
    return f"/{pattern}/" in wrapped or fnmatchcase(wrapped, f"*/{pattern}/*")
