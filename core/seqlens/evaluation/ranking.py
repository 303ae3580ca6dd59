"""Ranking many systems in one table, as for a class."""

from seqlens.evaluation.report import Report
from seqlens.metrics.statistics import METRIC_NAMES, Metric

FEW_SYSTEMS = 8  # more are ranked in a table, where these are compared one by one
HEADER = "Rank", "System", "BLEU", "95% interval", "chrF", "95% interval", "Length ratio"


def ranked_rows(report: Report, metric: Metric = "bleu") -> list[list[str]]:
    """A row for each system, the best first. Equal scores share a rank."""
    scores = sorted((getattr(system, metric) for system in report.systems), reverse=True)
    rows = []
    for system in sorted(report.systems, key=lambda system: -getattr(system, metric)):
        row = [str(scores.index(getattr(system, metric)) + 1), system.label]
        for value, low, high in map(system.interval, METRIC_NAMES):
            row += [f"{value:.2f}", f"{low:.1f} to {high:.1f}"]
        rows.append([*row, f"{system.length_ratio:.3f}"])
    return rows
