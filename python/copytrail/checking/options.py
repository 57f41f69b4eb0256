"""The keywords that `check`, `compare` and `scan` share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from copytrail.document import PathLike
from copytrail.errors import InputError
from copytrail.measures.setting import Measure, Preparation, PreparationKeywords
from copytrail.profile import Profile


class Keywords(PreparationKeywords, total=False):
    measures: str | Sequence[str]
    """Whole-document scores to add, by name. The preparation keywords apply to them."""
    sentences: bool
    """List the sentence pairs that reach one of the six recommended thresholds."""
    min_sentence_words: int
    profile: Profile | PathLike | None
    """Gives each source its score and the verdict `similar`."""


@dataclass(frozen=True, slots=True)
class Options:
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
        names, profile = given.get("measures", ()), given.get("profile")
        names = [names] if isinstance(names, str) else names
        options = cls(
            measures=tuple(dict.fromkeys(Measure.named(name).name for name in names)),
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

    def _refuse_what_would_be_ignored(self) -> None:
        how, profile = self.preparation, self.profile
        if (how.stem or how.drop_stopwords) and not self.measures:
            raise InputError("stemming and stop words apply to a measure; name one with --measure")
        if (how.synonyms or how.segment) and not (self.measures or self.sentences):
            raise InputError("synonyms and segmentation need --measure or --sentences")
        if (
            profile
            and profile.measure in self.measures
            and (profile.unit == "sentences" or profile.preparation != how)
        ):
            raise InputError(f"the profile already scores {profile.measure}, in another way")
        if how.synonyms or how.segment:
            how.prepare([""])  # fails now, and not for each document, if something is missing
