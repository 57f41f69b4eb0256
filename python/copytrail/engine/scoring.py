"""Exact scores of a document against each source: measures, sentences and a profile's verdict."""

from functools import cached_property

from copytrail import _native
from copytrail.engine.settings import Settings
from copytrail.measures.sentences import (
    Sentences,
    best_sentence_score,
    recommended_for,
    similar_sentences,
)
from copytrail.measures.setting import Measure, Preparation
from copytrail.model.alignment import Scored


class Scorer:
    def __init__(self, text: str, set_aside: list[tuple[int, int]], settings: Settings) -> None:
        self._set_aside = set_aside
        self._text = text
        self._settings = settings
        self._shortest = settings.options["min_sentence_words"]
        self._prepared: dict[Preparation, _native.Texts] = {}

    def score(self, source_text: str) -> Scored:
        settings, profile = self._settings, self._settings.profile
        scores = self._whole(source_text, settings.preparation, settings.measures)
        by_sentence = profile is not None and profile.unit == "sentences"
        sentences = None
        if settings.options["sentences"] or by_sentence:
            theirs = Sentences.of(source_text, self._shortest)
            rules = [profile] if profile and by_sentence else recommended_for(settings.preparation)
            sentences = similar_sentences(self._sentences, theirs, rules)
        if profile is None:
            return Scored(scores, None, sentences)
        if by_sentence:
            scores[profile.measure] = best_sentence_score(self._sentences, theirs, profile)
        else:
            scores |= self._whole(source_text, profile.preparation, (profile.measure,))
        return Scored(scores, scores[profile.measure] >= profile.threshold, sentences)

    @cached_property
    def _sentences(self) -> Sentences:
        every = Sentences.of(self._text, self._shortest)

        def counts(start: int, end: int) -> bool:
            aside = sum(max(0, min(end, e) - max(start, s)) for s, e in self._set_aside)
            return 2 * aside < end - start

        return Sentences(self._text, [span for span in every.spans if counts(*span)])

    def _whole(self, other: str, how: Preparation, names: tuple[str, ...]) -> dict[str, float]:
        if not names:
            return {}
        if how not in self._prepared:
            self._prepared[how] = how.prepare([self._settings.without_templates(self._text)])
        measures = list(map(Measure.named, names))
        columns = self._prepared[how].score_pairs(
            how.prepare([self._settings.without_templates(other)]), [(0, 0)], measures
        )
        return {name: memoryview(c).cast("d")[0] for name, c in zip(names, columns, strict=True)}
