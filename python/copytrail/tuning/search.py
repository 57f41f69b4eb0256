"""Tries every measure and preparation on labelled pairs, and ranks them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from copytrail.measures.profile import Profile, Unit
from copytrail.measures.setting import Measure, Preparation, find_language
from copytrail.tuning.folds import assign_folds
from copytrail.tuning.labels import Labelled
from copytrail.tuning.thresholds import GRID, Confusion, Scores

_SIZES = range(1, 31)
FAMILIES = ("overlap", "cosine", "gst", "rouge", "lcs", "skip-bigram")
MEASURES = (
    *(Measure(family, size) for family in FAMILIES[:4] for size in _SIZES),
    Measure("lcs"),
    *(Measure("skip-bigram", distance) for distance in range(1, 5)),
)
# Scores for all measures are held at once for this many pairs, or else one family at a time.
_MOST_PAIRS_AT_ONCE = 300_000


@dataclass(frozen=True, slots=True)
class Trial:
    """One setting at its best threshold."""

    profile: Profile
    in_sample: Confusion
    cross_validated: Confusion
    """Each fold is judged by the threshold that the other folds chose."""
    curve: tuple[Confusion, ...] = field(repr=False)
    """At thresholds 0, 0.01, ... 1."""

    def to_dict(self) -> dict[str, Any]:
        setting = self.profile.to_dict()
        del setting["tuned"]
        return setting | _figures(self.in_sample) | _figures(self.cross_validated, "cv_")

    def confusion_rows(self) -> Iterator[dict[str, Any]]:
        rows = dict(zip(GRID, self.curve, strict=True)) | {self.profile.threshold: self.in_sample}
        for threshold, counts in sorted(rows.items()):
            best = {"threshold": threshold, "best": threshold == self.profile.threshold}
            yield self.profile.to_dict() | best | counts.to_dict() | _figures(counts)


def _figures(counts: Confusion, prefix: str = "") -> dict[str, float]:
    return {prefix + name: getattr(counts, name) for name in ("precision", "recall", "f")}


@dataclass(frozen=True, slots=True)
class Tuning:
    trials: tuple[Trial, ...]
    """By F in sample. Ties go to the smaller parameter, then to less preparation."""
    expected: Confusion
    """Each fold is judged by the setting and threshold that the other folds chose."""
    folds: int
    kept_together: str
    groups: dict[str, "Tuning"] = field(default_factory=dict, hash=False)

    @property
    def profile(self) -> Profile:
        """The winner."""
        best = self.trials[0].in_sample
        tuned = {"pairs": best.tp + best.fp + best.tn + best.fn, "similar": best.tp + best.fn}
        figures = _figures(best) | _figures(self.expected, "expected_")
        return replace(self.trials[0].profile, tuned=tuned | figures)

    def best_per_family(self) -> list[Trial]:
        best: dict[str, Trial] = {}
        for trial in self.trials:
            best.setdefault(Measure.named(trial.profile.measure).family, trial)
        return list(best.values())

    def to_dict(self) -> dict[str, Any]:
        return {
            "profile": self.profile.to_dict(),
            "folds": self.folds,
            "kept_together": self.kept_together,
            "trials": [trial.to_dict() for trial in self.trials],
            "groups": {name: group.to_dict() for name, group in self.groups.items()},
        }


def preparations(language: str, segment: bool | None, synonyms: bool) -> list[Preparation]:
    """Every preparation that applies, plainest first."""
    known = find_language(language)
    if segment is None:
        segment = known.code == "vi" and find_spec("underthesea") is not None
    used = (synonyms, segment, known.has_stopwords, known.has_stemmer)
    return [
        Preparation(stem, drop, language, words, with_synonyms)
        for with_synonyms, words, drop, stem in product(*((False, True)[: 1 + u] for u in used))
    ]


class _Contest:
    """The trials on one set of pairs."""

    def __init__(self, labelled: Labelled, places: Sequence[int]) -> None:
        similar = [labelled.similar[place] for place in places]
        folds, self._kept_together = assign_folds([labelled.pairs[p] for p in places], similar)
        members, is_similar, fold_of = np.array(places), np.array(similar), np.array(folds)
        self._members = [
            (members[(fold_of == fold) & is_similar], members[(fold_of == fold) & ~is_similar])
            for fold in sorted(set(folds))
        ]
        self._entries: list[tuple[Measure, Trial, list[tuple[float, Confusion]]]] = []

    def enter(self, measure: Measure, setting: Profile, all_scores: NDArray[np.float64]) -> None:
        scores = Scores([(all_scores[yes], all_scores[no]) for yes, no in self._members])
        (threshold, in_sample), held_out = scores.best(), scores.held_out()
        validated = sum((counts for _, counts in held_out), Confusion())
        trial = Trial(replace(setting, threshold=threshold), in_sample, validated, scores.on_grid())
        self._entries.append((measure, trial, held_out))

    def result(self) -> Tuning:
        # Sorting is stable, and so keeps the order of the preparations among equals.
        entries = sorted(self._entries, key=lambda entry: entry[0].parameter)
        expected = Confusion()
        for fold in range(len(self._members)):
            expected += max((held[fold] for _, _, held in entries), key=lambda found: found[0])[1]
        trials = sorted((trial for _, trial, _ in entries), key=lambda trial: -trial.in_sample.f)
        return Tuning(tuple(trials), expected, len(self._members), self._kept_together)


def search(
    labelled: Labelled,
    unit: Unit,
    how: Sequence[Preparation],
    progress: Callable[[str], None] | None,
) -> Tuning:
    everything = _Contest(labelled, range(len(labelled.pairs)))
    by_group = {
        name: _Contest(labelled, [p for p, group in enumerate(labelled.groups) if group == name])
        for name in sorted(set(labelled.groups) - {""})
    }
    batches = [MEASURES]
    if len(labelled.pairs) > _MOST_PAIRS_AT_ONCE:
        batches = [tuple(m for m in MEASURES if m.family == family) for family in FAMILIES]
    for step in how:
        texts = step.prepare(labelled.texts)
        switches = step.stem, step.drop_stopwords, step.language, step.segment, step.synonyms
        for batch in batches:
            columns = texts.score_pairs(texts, labelled.pairs, batch)
            for measure, column in zip(batch, columns, strict=True):
                setting = Profile(measure.name, 1.0, unit, *switches)
                for contest in (everything, *by_group.values()):
                    contest.enter(measure, setting, np.frombuffer(column, np.float64))
                if progress:
                    progress(f"{measure.name}, {step.label}")
    groups = {name: contest.result() for name, contest in by_group.items()}
    return replace(everything.result(), groups=groups)
