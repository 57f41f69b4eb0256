"""A measure, its preparation and its threshold: what `tune` chooses."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from copytrail.errors import InputError
from copytrail.measures.setting import Measure, Preparation
from copytrail.model.document import PathLike
from copytrail.model.result import Result
from copytrail.system.files import file_bytes
from copytrail.system.paths import resolved
from copytrail.system.saving import save_text

Unit = Literal["documents", "sentences"]
FORMAT = 1


@dataclass(frozen=True, slots=True)
class Profile(Result):
    """Two texts are similar when `measure` scores them at or above `threshold`."""

    measure: str
    threshold: float
    unit: Unit = "documents"
    """What it was tuned on, and so what it is applied to."""
    stem: bool = False
    drop_stopwords: bool = False
    language: str = "english"
    segment: bool = False
    synonyms: bool = False
    tuned: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """How it did on the labelled pairs. For the reader only."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "measure", Measure.named(self.measure).name)
        if not isinstance(self.threshold, int | float) or not 0 < self.threshold <= 1:
            raise InputError(f"the threshold must be above 0 and at most 1, not {self.threshold!r}")
        if self.unit not in ("documents", "sentences"):
            raise InputError(f"the unit must be documents or sentences, not {self.unit!r}")
        for name in ("stem", "drop_stopwords", "segment", "synonyms"):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} must be true or false")
        object.__setattr__(self, "language", self.preparation.language)

    @property
    def preparation(self) -> Preparation:
        return Preparation(
            self.stem, self.drop_stopwords, self.language, self.segment, self.synonyms
        )

    @classmethod
    def load(cls, path: PathLike) -> "Profile":
        file = resolved(path)
        try:
            fields = json.loads(file_bytes(file))
            version = fields.pop("copytrail_profile", None) if isinstance(fields, dict) else None
            if version is None:
                raise ValueError("`copytrail tune` did not write it")
            if version != FORMAT:
                raise ValueError(f"it has format {version}; upgrade copytrail")
            return cls(**fields)
        except (ValueError, TypeError) as error:
            raise InputError(f"{file} cannot be used as a profile: {error}") from error

    def save(self, path: PathLike) -> None:
        fields = {"copytrail_profile": FORMAT, **self.to_dict()}
        save_text(path, "profile", [json.dumps(fields, indent=2), "\n"])
