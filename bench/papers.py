"""The two papers' experiments, on the public corpora that come closest to theirs."""

import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import copytrail
import numpy as np
from copytrail import Document, measures
from copytrail.measures.setting import Measure, Preparation
from copytrail.tuning.search import Trial, Tuning
from copytrail.tuning.thresholds import Confusion, Scores

from bench import corpora
from bench.results import Row

Pairs = list[tuple[str, str, bool]]

# From an independent plain-Python implementation.
_CLOUGH = {"overlap": (0.964, 0.929), "cosine": (0.954, 0.920), "gst": (0.964, 0.929)}
_SENTENCES = {
    "msrp": {"rouge-1": (0.732, 0.823), "rouge-2": (0.685, 0.805), "lcs": (0.701, 0.807)},
    "msrp, stemmed": {"rouge-1": (0.735, 0.825), "rouge-2": (0.691, 0.807), "lcs": (0.705, 0.810)},
    "vnpara": {"rouge-1": (0.971, 0.971), "rouge-2": (0.966, 0.966), "lcs": (0.969, 0.970)},
}


def _near(what: str, measured: Sequence[float], reference: Sequence[float]) -> Row:
    met = all(abs(x - y) <= 0.02 for x, y in zip(measured, reference, strict=True))
    ours, theirs = (" / ".join(f"{value:.3f}" for value in v) for v in (measured, reference))
    return Row(what, f"{ours} (reference: {theirs})", "within 0.02 of it", met)


def _lines(name: str) -> list[str]:
    text = (corpora.corpus("sentence-pairs") / name).read_text(encoding="utf-8-sig")
    return text.rstrip("\n").split("\n")


def _msrp(part: str) -> Pairs:
    rows = (line.split("\t") for line in _lines(f"msrp/msr_paraphrase_{part}.txt")[1:])
    return [(row[3], row[4], row[0] == "1") for row in rows]


def _parallel(*names: str) -> Pairs:
    return [(a, b, label[0] == "1") for a, b, label in zip(*map(_lines, names), strict=True)]


def _judged(folds: Sequence[Pairs], name: str, how: Preparation) -> list[tuple[float, Confusion]]:
    """For each fold: the best F on the others, and how that threshold does on it."""
    by_fold = []
    for pairs in folds:
        texts = how.prepare([text for a, b, _ in pairs for text in (a, b)])
        places = [(2 * n, 2 * n + 1) for n in range(len(pairs))]
        scores = np.frombuffer(texts.score_pairs(texts, places, [Measure.named(name)])[0])
        similar = np.array([label for _, _, label in pairs])
        by_fold.append((scores[similar], scores[~similar]))
    return Scores(by_fold).held_out()


def _five_fold(pairs: Pairs, name: str, how: Preparation) -> Confusion:
    folds = _judged([pairs[fold::5] for fold in range(5)], name, how)
    return sum((counts for _, counts in folds), Confusion())


def reference_figures() -> Iterator[Row]:
    clough = [(a.text, b.text, label) for a, b, label in corpora.clough_pairs()]
    questions = [[pair for pair in clough if pair[1] == b] for b in {pair[1] for pair in clough}]
    tuning = copytrail.tune(corpora.corpus("clough") / "labels.csv")
    for trial in _best_plain(tuning):
        name = trial.profile.measure
        family = Measure.named(name).family
        sizes = [_judged(questions, f"{family}-{size}", Preparation()) for size in range(1, 31)]
        chosen = (max(fold, key=lambda found: found[0])[1] for fold in zip(*sizes, strict=True))
        held_out = sum(chosen, Confusion())
        what = f"clough, {name}: F in sample / one question held out"
        yield _near(what, (trial.in_sample.f, held_out.f), _CLOUGH[family])
    for name, threshold, count in (
        ("overlap-22", 0.16, 21),
        ("cosine-18", 0.14, 21),
        ("gst-29", 0.18, 20),
    ):
        found = sum(measures.score(a, b, name) >= threshold for a, b, _ in clough)
        yield Row(
            f"clough, pairs with {name} ≥ {threshold}", str(found), str(count), found == count
        )

    vnpara = _parallel("vnpara/Sentences1.txt", "vnpara/Sentences2.txt", "vnpara/Labels.txt")
    for data, references in _SENTENCES.items():
        for name, reference in references.items():
            how = Preparation(stem="stemmed" in data)
            if data == "vnpara":
                counts = _five_fold(vnpara, name, how)
            else:
                counts = _judged([_msrp("train"), _msrp("test")], name, how)[1][1]
            yield _near(f"{data}, {name}: accuracy / F", (counts.accuracy, counts.f), reference)


def synonyms() -> Iterator[Row]:
    names = ("pan10/pan-train_s1.txt", "pan10/pan-train_s2.txt", "pan10/pan-train.labels")
    clough = [(a.text, b.text, label) for a, b, label in corpora.clough_pairs()]
    sets = {"msrp": _msrp("train") + _msrp("test"), "pan10": _parallel(*names), "clough": clough}
    for data, pairs in sets.items():
        for name in ("rouge-1", "rouge-2", "lcs"):
            figures, seconds = [], []
            for with_synonyms in (False, True):
                how = Preparation(stem=True, synonyms=with_synonyms)
                _five_fold(pairs, name, how)  # WordNet is read once per process
                started = time.perf_counter()
                figures.append(_five_fold(pairs, name, how).f)
                seconds.append(time.perf_counter() - started)
            cost = f"in {seconds[1] / seconds[0]:.0f} times the time"
            yield Row(f"{data}, stemmed {name}: F", f"{figures[0]:.3f} to {figures[1]:.3f}, {cost}")


def _best_plain(tuning: Tuning, segment: bool = False) -> list[Trial]:
    """The best of the second paper's three methods, with no stemming or stop words."""
    label = "words" if segment else "plain"
    plain = tuple(trial for trial in tuning.trials if trial.profile.preparation.label == label)
    best = replace(tuning, trials=plain).best_per_family()
    return [trial for trial in best if Measure.named(trial.profile.measure).family in _CLOUGH]


def _described(what: str, trial: Trial) -> Row:
    counts, profile = trial.in_sample, trial.profile
    figures = f"F {counts.f:.3f}, P {counts.precision:.3f}, R {counts.recall:.3f}"
    validated = f"cross-validated F {trial.cross_validated.f:.3f}"
    return Row(what, f"{profile.measure} at {profile.threshold:.2g}: {figures}; {validated}")


def framework() -> Iterator[Row]:
    news = corpora.corpus("vietnamese-news") / "similar.csv"
    searches = {
        "clough, 500 settings": lambda: copytrail.tune(corpora.corpus("clough") / "labels.csv"),
        "vietnamese-news, syllables": lambda: copytrail.tune(news, language="vi", segment=False),
    }
    for what, search in searches.items():
        started = time.perf_counter()
        search()
        yield Row(f"the full search on {what}", f"{time.perf_counter() - started:.1f} s")

    tuning = copytrail.tune(news, language="vi", segment=True)
    for unit in ("syllables", "words"):
        for trial in _best_plain(tuning, unit == "words"):
            yield _described(
                f"vietnamese-news, {tuning.profile.tuned['pairs']:,} pairs, {unit}", trial
            )

    texts, rng = corpora.pan_documents(), random.Random(1)
    labelled = {(s, str(pair.source)) for s, pairs in corpora.pan_reuse().items() for pair in pairs}
    chosen: dict[str, Document] = {}
    for pair in rng.sample(sorted(labelled), len(labelled)):
        if len(chosen) < 320 and not set(pair) & chosen.keys() and set(pair) <= texts.keys():
            chosen |= {name: texts[name] for name in pair}
    pairs = [
        (chosen[a], chosen[b], (a, b) in labelled or (b, a) in labelled)
        for a, b in combinations(chosen, 2)
    ]
    for trial in _best_plain(copytrail.tune(pairs)):
        yield _described(
            f"pan13, {len(chosen)} documents, {sum(p[2] for p in pairs)} similar pairs", trial
        )
