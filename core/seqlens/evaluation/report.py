"""The numbers of an evaluation, without any sentence, and how they are stored beside a model."""

from pathlib import Path
from typing import Any

from pydantic import Field

from seqlens.evaluation.testsets import Split
from seqlens.metrics.alignment_error import AlignmentScores
from seqlens.metrics.statistics import Comparison, Interval, Metric
from seqlens.search.settings import LengthNorm, SearchSettings
from seqlens.settings import Settings
from seqlens.storage import read_stored, write_json

FORMAT_VERSION = 1
MEASUREMENTS = "measurements.json"
SIGNIFICANCE = 0.05


class Scored(Settings):
    """BLEU and chrF, each with its interval."""

    bleu: float
    bleu_interval: tuple[float, float]  # 95%
    chrf: float
    chrf_interval: tuple[float, float]

    def interval(self, metric: Metric) -> Interval:
        return Interval(getattr(self, metric), *getattr(self, f"{metric}_interval"))


class LengthScores(Scored):
    """The scores of one range of source lengths."""

    lengths: str  # such as "4–6"
    sentences: int


class SystemScores(Scored):
    """One system's scores on the whole test set."""

    label: str
    model: str
    fingerprint: str
    settings: SearchSettings | None  # None: a file of hypotheses
    length_ratio: float
    exact: float  # per cent of outputs that equal a reference
    cut_off: int  # outputs that reached the step limit
    tidied: int = 0  # sources that were not read as they stand
    seconds: float  # of translating
    by_length: tuple[LengthScores, ...]
    alignment: AlignmentScores | None = None  # given gold links


class Gap(Settings):
    """A paired bootstrap: one score minus another."""

    difference: float
    interval: tuple[float, float]
    p: float

    @classmethod
    def of(cls, comparison: Comparison) -> "Gap":
        (difference, low, high), p = comparison
        return cls(difference=difference, interval=(low, high), p=p)

    @property
    def significant(self) -> bool:
        return self.p < SIGNIFICANCE

    @property
    def p_text(self) -> str:
        return "p ≤ 0.001" if self.p <= 0.001 else f"p = {self.p:.3f}"


class SweepPoint(Settings):
    """The scores at one beam width."""

    beam: int
    bleu: float
    chrf: float
    length_ratio: float
    mean_logprob: float  # of a whole output
    seconds: float  # of the search, which both rankings share


class Curve(Settings):
    """A beam sweep's scores at every width, for one model and one final ranking."""

    model: str
    length_norm: LengthNorm
    sentences: int
    points: tuple[SweepPoint, ...] = Field(min_length=2)
    usual_beam: int
    widening: Gap  # BLEU at the last width minus that at `usual_beam`

    @property
    def ranking(self) -> str:
        return "not normalised" if self.length_norm == "none" else "length-normalised"


class Report(Settings):
    """The numbers of one evaluation."""

    corpus: str
    split: Split
    sentences: int
    left_out: dict[str, int]  # by reason
    length_unit: str
    signatures: dict[Metric, str]
    systems: tuple[SystemScores, ...] = Field(min_length=1)
    comparison: dict[Metric, Gap]  # the first system minus the second; empty for one system
    further_comparisons: tuple[dict[Metric, Gap], ...] = ()  # the first minus the third, and so on
    sweep: tuple[Curve, ...] = ()
    notes: tuple[str, ...] = ()  # reasons to distrust the numbers
    command: str = ""  # that made it

    @property
    def subject(self) -> str:
        part = "" if self.split == "all" else f", {self.split} split"
        return f"{self.corpus}{part}: {self.sentences:,} sentence{'s' * (self.sentences != 1)}"

    @property
    def comparisons(self) -> list[tuple[SystemScores, dict[Metric, Gap]]]:
        """Each system but the first, with the first's lead over it."""
        return list(
            zip(self.systems[1:], (self.comparison, *self.further_comparisons), strict=False)
        )

    def to_dict(self) -> dict[str, Any]:
        """JSON values, with the first system's scores also at the top."""
        headline = {"bleu": self.systems[0].bleu, "chrf": self.systems[0].chrf}
        if aligned := self.systems[0].alignment:
            headline["aer"] = aligned.aer
        return {"format_version": FORMAT_VERSION, **headline, **self.model_dump(mode="json")}


def save_report(report: Report, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)  # an outside model may have none yet
    write_json(folder / MEASUREMENTS, report.to_dict())


def stored_report(folder: Path, fingerprint: str) -> Report | None:
    """The measurements in a model's folder, unless its weights have changed since."""
    path = folder / MEASUREMENTS
    if not path.exists():
        return None
    report = read_stored(path, FORMAT_VERSION, _without_headline)
    return report if report.systems[0].fingerprint == fingerprint else None


def _without_headline(stored: dict[str, Any]) -> Report:
    return Report(**{name: value for name, value in stored.items() if name in Report.model_fields})
