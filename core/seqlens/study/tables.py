"""A study's results as rows of text, for the pages, the command line and the manual."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from seqlens.study.claims import Evidence, findings
from seqlens.study.measurements import Estimate, MeasuredRun, Part, Study, mean_estimate, results_of

SCORE_COLUMNS = ("Test BLEU", "Seeds", "Test chrF", "Repeats a word")
COST_COLUMNS = ("Tokens a second", "Training minutes")
MISSING = "–"


def with_margin(estimates: Sequence[Estimate]) -> str:
    """The mean over seeds, and its 95% interval over the test set."""
    mean = mean_estimate(estimates)
    return f"{mean.value:.1f} ± {mean.margin:.1f}"


def score_cells(runs: Sequence[MeasuredRun]) -> list[str]:
    results = results_of(runs)
    if not results:
        return [MISSING] * len(SCORE_COLUMNS)
    return [
        with_margin([result.bleu for result in results]),
        ", ".join(f"{result.bleu.value:.1f}" for result in results),
        with_margin([result.chrf for result in results]),
        f"{fmean(result.repeats for result in results):.1f}%",
    ]


def cost_cells(run: MeasuredRun, speed: float | None) -> list[str]:
    """Target tokens a second and minutes, as roughly as a short timing supports."""
    if not speed:
        return [MISSING] * len(COST_COLUMNS)
    minutes = (run.curves["tokens"][-1] or 0) / speed / 60
    return [f"{round(speed, -3) or speed:,.0f}", f"{minutes:.0f}" if minutes >= 1 else "under 1"]


def gap_cells(evidence: Evidence) -> list[str]:
    """The two means, and their difference with its margin."""
    gap = evidence.gap
    digits = 1 if max(abs(gap.first), abs(gap.second)) >= 3 else 2
    cells = (
        f"{gap.first:.{digits}f} against {gap.second:.{digits}f}",
        f"{gap.difference:+.{digits}f} ± {gap.margin:.{digits}f}",
    )
    return [cell.replace("-", "−").replace("inf", "∞") for cell in cells]


def markdown_report(study: Study) -> str:
    tables = [_scores(study, "main"), _scores(study, "bottleneck"), list(_verdicts(study))]
    filled = (_markdown(*table) for table in tables if len(table) > 1)
    return "\n\n".join([*filled, hardware_note(study)])


def hardware_note(study: Study) -> str:
    devices = dict.fromkeys(run.trained_on for run in (*study.main, *study.bottleneck))
    trained = " and one ".join(device or "unrecorded device" for device in devices)
    timed = (
        f" Cost is measured apart from them, on one thread ({study.timed_on}): the speed of a "
        "sample of updates along each schedule, and the minutes that a run takes at that speed."
    )
    return f"The runs were trained on one {trained}.{timed if study.speeds else ''}"


def _scores(study: Study, part: Part) -> list[Sequence[str]]:
    is_main = part == "main"
    header = "Setting", "Corpus", "Parameters", *SCORE_COLUMNS, *COST_COLUMNS
    rows: list[Sequence[str]] = [header]
    for setting, runs in study.runs(part).items():
        cost = cost_cells(runs[0], study.speeds.get(setting))
        rows.append([setting, runs[0].corpus, f"{runs[0].parameters:,}", *score_cells(runs), *cost])
    return rows if is_main else [row[: header.index("Test chrF") + 1] for row in rows]


def _verdicts(study: Study) -> Iterator[Sequence[str]]:
    yield "Claim", "Comparison", "Means", "Difference", "Verdict"
    for finding in findings(study):
        yield finding.claim, finding.measure, "", "", f"**{finding.verdict}**"
        for evidence in finding.evidence:
            settings = f"{evidence.first} against {evidence.second}, {evidence.corpus}"
            yield "", settings, *gap_cells(evidence), evidence.gap.verdict


def _markdown(header: Sequence[str], *rows: Sequence[str]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
