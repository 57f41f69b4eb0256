"""The two papers' graphs of a tuning."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from copytrail.measures.setting import Measure
from copytrail.tuning.search import FAMILIES, Trial, Tuning
from copytrail.tuning.thresholds import GRID

_LINES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (1, 3)), (0, (8, 2)), (0, (3, 4)))


def save_plots(tuning: Tuning, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    drawings = {"f-by-threshold": _by_threshold, "f-by-size": _by_size, "best-by-method": _bars}
    for name, draw in drawings.items():
        figure = Figure(figsize=(10, 4.5), layout="constrained")
        draw(figure, tuning)
        figure.savefig(folder / f"{name}.png", dpi=130)


def _name(trial: Trial) -> str:
    return f"{trial.profile.measure} ({trial.profile.preparation.label})"


def _finish(axes: Axes, title: str, x_label: str) -> None:
    axes.set(title=title, xlabel=x_label, ylabel="F", ylim=(0, 1.05))
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(
        fontsize="small", frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=2
    )


def _by_threshold(figure: Figure, tuning: Tuning) -> None:
    winner = tuning.profile.measure
    panels = {
        "The best setting of each method": tuning.best_per_family(),
        f"{winner} under each preparation": [
            t for t in tuning.trials if t.profile.measure == winner
        ],
    }
    for number, (title, trials) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, 2, number)
        for trial, line in zip(trials, _LINES, strict=False):
            points = {
                threshold: counts.f for threshold, counts in zip(GRID, trial.curve, strict=True)
            }
            points[trial.profile.threshold] = trial.in_sample.f
            axes.plot(
                *zip(*sorted(points.items()), strict=True), linestyle=line, label=_name(trial)
            )
        _finish(axes, title, "threshold")


def _by_size(figure: Figure, tuning: Tuning) -> None:
    axes = figure.add_subplot()
    best: dict[Measure, float] = {}
    for trial in tuning.trials:
        best.setdefault(Measure.named(trial.profile.measure), trial.in_sample.f)
    for family, line in zip(FAMILIES[:4], _LINES, strict=False):
        points = sorted((m.parameter, f) for m, f in best.items() if m.family == family)
        axes.plot(*zip(*points, strict=True), linestyle=line, marker=".", label=family)
    _finish(axes, "F at the best threshold and preparation", "chunk size or minimum match")


def _bars(figure: Figure, tuning: Tuning) -> None:
    axes, trials = figure.add_subplot(), tuning.best_per_family()
    series = {
        "in sample": (-0.2, "", [trial.in_sample.f for trial in trials]),
        "cross-validated": (0.2, "//", [trial.cross_validated.f for trial in trials]),
    }
    for label, (shift, hatch, values) in series.items():
        places = [place + shift for place in range(len(trials))]
        axes.bar_label(axes.bar(places, values, 0.4, hatch=hatch, label=label), fmt="%.3f")
    axes.set_xticks(range(len(trials)), [_name(trial).replace(" (", "\n(") for trial in trials])
    _finish(axes, "The best setting of each method", "")
