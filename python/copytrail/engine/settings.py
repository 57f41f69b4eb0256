"""The options of one run, checked and with their files read."""

from collections.abc import Iterator, Sequence, Sized
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, cast

from copytrail import _native, embedding
from copytrail.engine.options import Options, declared
from copytrail.engine.rules.exclusion import Exclusion
from copytrail.errors import InputError, ReadError
from copytrail.measures.profile import Profile
from copytrail.measures.setting import Measure, Preparation
from copytrail.model.document import Document, Inputs
from copytrail.model.meta import require_date
from copytrail.model.notice import Notice
from copytrail.model.report import Failure
from copytrail.reading import parse_all, unpack_all
from copytrail.reading.bulk.records import DEFAULT_FIELDS, Fields
from copytrail.reading.metadata import MetadataTable
from copytrail.reading.ocr_options import Ocr
from copytrail.store.sources import split_sources
from copytrail.system.notices import notify_partly_read, notify_unread

if TYPE_CHECKING:
    from copytrail.embedding.model import Model


class Settings:
    """`options` has the plain values, with their defaults. The attributes have the others."""

    def __init__(self, given: Options) -> None:
        if unknown := given.keys() - declared().keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        values: dict[str, Any] = {name: option.default for name, option in declared().items()}
        values |= given
        self.ocr = Ocr.of(values.pop("ocr"), values.pop("ocr_language"))
        self.fields = Fields(values.pop("text_field"), values.pop("id_field"))
        # These are taken out, since they may be iterators, or too large to send to a cluster twice.
        self.templates = _template_texts(values.pop("templates"), self.ocr)
        self.metadata = MetadataTable(values.pop("metadata"))
        self.not_searched: list[Notice] = []
        """What was given to be searched and could not be, for every report to state."""
        self.readings = list(self._read_readings(values.pop("readings")))
        profile, before = values.pop("profile"), values.pop("before")
        self.profile = profile if isinstance(profile, Profile | None) else Profile.load(profile)
        self.exclusion = Exclusion(
            _several(values.pop("exclude_sources")),
            None if before is None else require_date(before, "before"),
        )
        names = (Measure.named(name).name for name in _several(values.pop("measures")))
        self.measures = tuple(dict.fromkeys(names))
        self.preparation = Preparation(**{f.name: values.pop(f.name) for f in fields(Preparation)})
        self.options = cast("Options", values)
        self.searched_in: tuple[str, ...] = ()
        """The last names of the archives, folders and files, for a report to state."""
        self._refuse_what_would_be_ignored()
        embedding.require(self.options["meaning"], self.options["meaning_model"])

    def note_unread(self, failed: Sized, what: str) -> None:
        if count := len(failed):
            files = "1 file" if count == 1 else f"{count:,} files"
            message = f"{files} among the {what} could not be read, and went unsearched."
            self.not_searched.append(Notice("not-searched", message))

    def _read_readings(self, given: Inputs | None) -> Iterator[Document]:
        if given is None or (isinstance(given, tuple | list) and not given):
            return
        archives, loose = split_sources(given)
        for shards in archives:
            yield from (own.document() for own in shards.versions() if not own.header.earlier)
        failed = []
        for item in parse_all(unpack_all(loose, self.fields), self.ocr):
            if isinstance(item, Failure):
                notify_unread(item)
                failed.append(item)
            else:
                notify_partly_read(item)
                yield self.metadata.apply(item)
        self.note_unread(failed, "readings")

    @property
    def model(self) -> "Model":
        """A worker of a cluster has its own."""
        return embedding.load(may_fetch=True, folder=self.options["meaning_model"])

    @property
    def needs_source_text(self) -> bool:
        return bool(self.measures) or self.judges_every_candidate

    @property
    def judges_every_candidate(self) -> bool:
        """Whether a source can be listed without a passage."""
        return self.options["sentences"] or self.profile is not None

    @property
    def described(self) -> tuple[str, ...]:
        """For a page that may be sent on, so without any name or path."""
        options, profile, exclusion = self.options, self.profile, self.exclusion
        lines = [
            f"reference lists {'counted' if options['keep_references'] else 'set aside'}",
            f"stock wording {'counted' if options['keep_stock'] else 'set aside'}",
            f"quotations {'set aside' if options['exclude_quotes'] else 'counted'}",
        ]
        if options["meaning"]:
            lines.append("matched by meaning too")
        if self.readings:
            lines.append(f"readings credited first: {len(self.readings)}")
        if self.templates:
            lines.append(f"templates set aside: {len(self.templates)}")
        if options["min_words"]:
            lines.append(f"passages under {options['min_words']} words left out")
        if exclusion.patterns:
            lines.append(f"patterns of sources left out: {len(exclusion.patterns)}")
        if exclusion.before:
            lines.append(f"sources after {exclusion.before} left out")
        if self.measures:
            lines.append(f"measures {', '.join(self.measures)} ({self.preparation.label})")
        if options["sentences"]:
            lines.append("sentences compared")
        if profile:
            lines.append(f"profile {profile.measure} ≥ {profile.threshold:.3g} on {profile.unit}")
        return tuple(lines)

    def without_templates(self, text: str) -> str:
        """For whole-document scores, which a shared prompt would otherwise raise."""
        spans = template_spans(text, self.templates)
        cuts = [0, *(end for span in spans for end in span), len(text)]
        return " ".join(text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))

    def with_metadata(self, document: Document) -> Document:
        document, author = self.metadata.apply(document), self.options["author"]
        if author and not document.meta.get("author"):
            return replace(document, meta={**document.meta, "author": author})
        return document

    def _refuse_what_would_be_ignored(self) -> None:
        how, profile = self.preparation, self.profile
        if (how.stem or how.drop_stopwords) and not self.measures:
            raise InputError("stemming and stop words apply to a measure; name one with --measure")
        if (how.synonyms or how.segment) and not (self.measures or self.options["sentences"]):
            raise InputError("synonyms and segmentation need --measure or --sentences")
        differs = profile and (profile.unit == "sentences" or profile.preparation != how)
        if profile and differs and profile.measure in self.measures:
            raise InputError(f"the profile already scores {profile.measure}, in another way")
        if how.synonyms or how.segment:
            how.prepare([""])  # fails now, and not for each document, if something is missing


def template_spans(text: str, templates: Sequence[str]) -> list[tuple[int, int]]:
    return _native.template_spans(text, templates) if templates else []


def _several(given: Any) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())


def _template_texts(given: Inputs | None, ocr: Ocr) -> tuple[str, ...]:
    texts = []
    for item in parse_all(unpack_all(given, DEFAULT_FIELDS), ocr) if given is not None else ():
        if isinstance(item, Failure):
            raise InputError(f"the template {ReadError(item.document, item.error)}")
        texts.append(item.text)
    return tuple(texts)
