"""What a reviewer has decided on a report's page, and the similarity that is left."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from copytrail.model.report import LEAD_IN, Report
from copytrail.model.word_sets import WordSet, union
from copytrail.views.labels import finding_labels


@dataclass(frozen=True)
class Review:
    dismissed: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By the findings' labels: why, by whom and when."""
    unticked: Sequence[int] = ()
    """The numbers of the sources that are switched off."""
    shortest: int = 0
    quotes: bool = True

    def __bool__(self) -> bool:
        return bool(self.dismissed or self.switched_off)

    @property
    def switched_off(self) -> list[str]:
        parts = [f"source {number}" for number in self.unticked]
        parts += [f"matches under {self.shortest} words"] if self.shortest else []
        return parts + ([] if self.quotes else ["quotations"])

    def share(self, report: Report) -> float:
        """As the page's `score.js` has it."""
        labelled = zip(finding_labels(report), report.findings, strict=True)
        own = WordSet(finding.positions for label, finding in labelled if label in self.dismissed)
        aside, words = WordSet(report.positions_aside), report.words
        kept = [
            WordSet(passage.positions) - aside
            for number, source in enumerate(report.sources, 1)
            for passage in source.passages
            if number not in self.unticked and passage.words >= self.shortest
        ]
        if not self.quotes:
            quoted = (union(kept) & WordSet(report.positions_quoted)) - own
            kept = [k - quoted for k in kept if not k & quoted or len(k - quoted) > LEAD_IN]
            words -= len(quoted)
        return len(union(kept) - own) / words if words else 0.0
