"""The first paper's detector: every sentence against every sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from copytrail import _native
from copytrail.measures.profile import Profile
from copytrail.measures.setting import Measure, Preparation, find_language
from copytrail.model.report import SentencePair

MOST_SENTENCE_PAIRS = 1_000_000

RECOMMENDED = (
    Profile("rouge-1", 0.6, "sentences", drop_stopwords=True),
    Profile("rouge-2", 0.4, "sentences"),
    Profile("rouge-3", 0.3, "sentences", stem=True),
    Profile("rouge-4", 0.3, "sentences", drop_stopwords=True),
    Profile("skip-bigram-2", 0.3, "sentences", stem=True, drop_stopwords=True),
    Profile("lcs", 0.5, "sentences", stem=True, drop_stopwords=True),
)
"""The settings that Chen, Yeh and Ke recommend."""


def recommended_for(how: Preparation) -> tuple[Profile, ...]:
    """The recommended settings, without the steps that a language lacks."""
    language = find_language(how.language)
    return tuple(
        replace(
            setting,
            stem=setting.stem and language.has_stemmer,
            drop_stopwords=setting.drop_stopwords and language.has_stopwords,
            language=how.language,
            segment=how.segment,
            synonyms=how.synonyms,
        )
        for setting in RECOMMENDED
    )


@dataclass
class Sentences:
    """Some of a text's sentences, tokenised once for each preparation."""

    text: str
    spans: list[tuple[int, int]]

    @classmethod
    def of(cls, text: str, min_words: int) -> "Sentences":
        found = _native.sentences(text)
        return cls(text, [(one.start, one.end) for one in found if one.words >= min_words])

    @cached_property
    def texts(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @cached_property
    def _prepared(self) -> dict[Preparation, _native.Texts]:
        return {}

    def prepared(self, preparation: Preparation) -> _native.Texts:
        if preparation not in self._prepared:
            self._prepared[preparation] = preparation.prepare(self.texts)
        return self._prepared[preparation]


def similar_sentences(
    suspect: Sentences, source: Sentences, settings: Sequence[Profile]
) -> tuple[SentencePair, ...]:
    """The pairs that reach any setting's threshold, with their scores under every setting."""
    kernels = [
        (suspect.prepared(s.preparation), source.prepared(s.preparation), Measure.named(s.measure))
        for s in settings
    ]
    reaching: set[tuple[int, int]] = set()
    for (ours, theirs, measure), setting in zip(kernels, settings, strict=True):
        found = ours.at_least(theirs, measure, setting.threshold, MOST_SENTENCE_PAIRS)
        reaching.update((i, j) for i, j, _ in found)
    if not reaching:
        return ()
    pairs = sorted(reaching)
    columns = [
        memoryview(ours.score_pairs(theirs, pairs, [measure])[0]).cast("d")
        for ours, theirs, measure in kernels
    ]

    def describe(place: int, i: int, j: int) -> SentencePair:
        scored = [(s, column[place]) for s, column in zip(settings, columns, strict=True)]
        return SentencePair(
            *suspect.spans[i],
            *source.spans[j],
            text=suspect.texts[i],
            source_text=source.texts[j],
            scores={setting.measure: score for setting, score in scored},
            reached=tuple(s.measure for s, score in scored if score >= s.threshold),
        )

    return tuple(describe(place, i, j) for place, (i, j) in enumerate(pairs))


def best_sentence_score(suspect: Sentences, source: Sentences, setting: Profile) -> float:
    """Lowers a threshold until some pair reaches it, so that no matrix is ever held."""
    ours, theirs = (side.prepared(setting.preparation) for side in (suspect, source))
    threshold = setting.threshold
    while threshold > 1e-3:
        found = ours.at_least(theirs, Measure.named(setting.measure), threshold, 2**62)
        if found:
            return max(score for _, _, score in found)
        threshold *= 0.7
    return 0.0
