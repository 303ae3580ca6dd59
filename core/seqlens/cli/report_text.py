"""An evaluation's report as lines of text."""

from collections.abc import Iterator

from seqlens.evaluation.ranking import FEW_SYSTEMS, HEADER, ranked_rows
from seqlens.evaluation.report import Curve, Report, Scored, SystemScores
from seqlens.evaluation.sweep import findings
from seqlens.metrics.statistics import METRIC_NAMES


def report_lines(report: Report) -> Iterator[str]:
    yield report.subject
    for reason, count in report.left_out.items():
        yield f"Left out, {reason}: {count:,}"
    yield from _ranking(report) if len(report.systems) > FEW_SYSTEMS else _one_by_one(report)
    for curve in report.sweep:
        yield from _curve_lines(curve)
    yield ""
    yield from (f"{METRIC_NAMES[metric]} {text}" for metric, text in report.signatures.items())


def _ranking(report: Report) -> Iterator[str]:
    rows = [HEADER, *ranked_rows(report)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _one_by_one(report: Report) -> Iterator[str]:
    for system in report.systems:
        yield from _system_lines(system, report.length_unit)
    for other, gaps in report.comparisons:
        name = other.label if report.further_comparisons else "the second"
        yield f"\nPaired bootstrap, the first minus {name}"
        for metric, gap in gaps.items():
            interval = "[{:+z.2f}, {:+z.2f}]".format(*gap.interval)
            yield f"  {METRIC_NAMES[metric]} {gap.difference:+z.2f} {interval}, {gap.p_text}"


def _system_lines(system: SystemScores, length_unit: str) -> Iterator[str]:
    yield f"\n{system.label}"
    yield f"  {_scores(system)}  (95% intervals)"
    timing = f", translated in {system.seconds:.1f} s" if system.settings else ""
    yield f"  length ratio {system.length_ratio:.3f}, {system.exact:.1f}% exact{timing}"
    if system.tidied:
        yield f"  {system.tidied:,} of the sources were tidied (see --as-typed)"
    if aligned := system.alignment:
        yield (
            f"  alignment error rate {aligned.aer:.3f} (precision {aligned.precision:.3f}, "
            f"recall {aligned.recall:.3f}) on {aligned.sentences:,} pairs"
        )
    yield f"  {'Source ' + length_unit:<17} Sentences"
    for found in system.by_length:
        yield f"  {found.lengths:<17} {found.sentences:>9,}  {_scores(found)}"


def _scores(scored: Scored) -> str:
    return "  ".join(
        "{} {:5.2f} [{:5.2f}, {:5.2f}]".format(name, *scored.interval(metric))
        for metric, name in METRIC_NAMES.items()
    )


def _curve_lines(curve: Curve) -> Iterator[str]:
    yield f"\n{curve.model}, {curve.ranking}, on {curve.sentences:,} sentences"
    yield "  Beam    BLEU    chrF  Length ratio  Mean log-probability  Seconds"
    for point in curve.points:
        yield (
            f"  {point.beam:4} {point.bleu:7.2f} {point.chrf:7.2f} {point.length_ratio:13.3f} "
            f"{point.mean_logprob:21.3f} {point.seconds:8.1f}"
        )
    yield f"  {findings(curve)}"
