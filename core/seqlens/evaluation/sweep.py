"""The beam sweep: the scores at a range of widths, with and without length normalisation."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from seqlens.evaluation.report import Curve, Gap, SweepPoint
from seqlens.evaluation.scoring import count_matches, readable_rows
from seqlens.evaluation.systems import Decoding, Progress, System, decode, no_progress, part_of
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.metrics.statistics import paired_bootstrap
from seqlens.search.settings import LengthNorm

WIDTHS = (1, 2, 3, 5, 10, 20, 50)
USUAL_BEAM = 5  # fixed beforehand: a test against the best width would favour finding harm
MAX_SENTENCES = 2000


def sweep(
    systems: Sequence[System],
    data: EvaluationSet,
    progress: Progress = no_progress,
    *,
    fresh: bool = False,
) -> list[Curve]:
    """Two curves for each model: with length normalisation, and without.

    Normalising changes only the final ranking, so one search at each width serves both.
    """
    data, settings = data.thinned(MAX_SENTENCES), systems[0].settings
    if settings.length_norm == "none":
        settings = settings.replace(length_norm="length", alpha=1.0)
    models = {system.translator.name: system.translator for system in systems}
    decodings: dict[str, list[Decoding]] = {name: [] for name in models}
    done, unit = 0.0, 0.9 / (len(models) * sum(WIDTHS))
    for name, translator in models.items():
        for beam in WIDTHS:
            system = System(translator, settings.replace(beam=beam))
            step = part_of(progress, done, beam * unit)
            decodings[name].append(decode(system, data, step, fresh=fresh))
            done += beam * unit
    rows = readable_rows(data, *(found[0].best for found in decodings.values()))
    wanted = [(name, norm) for name in models for norm in (settings.length_norm, "none")]
    share = (1 - done) / len(wanted)
    return [
        _curve(name, norm, decodings[name], data, rows, part_of(progress, done + i * share, share))
        for i, (name, norm) in enumerate(wanted)
    ]


def findings(curve: Curve) -> str:
    """Sentences on how much of the gain the first widths bring, and whether a wide beam hurts."""
    return " ".join([*_gain(curve), _widening(curve)])


def _curve(
    model: str,
    length_norm: LengthNorm,
    decodings: Sequence[Decoding],
    data: EvaluationSet,
    rows: Sequence[int],
    progress: Progress,
) -> Curve:
    examples, points, statistics = [data.examples[row] for row in rows], [], {}
    for i, (beam, decoding) in enumerate(zip(WIDTHS, decodings, strict=True)):
        chosen = decoding.likeliest if length_norm == "none" else decoding.best
        outputs, step = [chosen[row] for row in rows], part_of(progress, i / len(WIDTHS), 0)
        counts = statistics[beam] = count_matches(outputs, examples, data.tokenizer, step)
        point = SweepPoint(
            beam=beam,
            bleu=counts.score("bleu"),
            chrf=counts.score("chrf"),
            length_ratio=counts.length_ratio,
            mean_logprob=fmean(output.logprob for output in outputs),
            seconds=decoding.seconds,
        )
        points.append(point)
    return Curve(
        model=model,
        length_norm=length_norm,
        sentences=len(rows),
        points=tuple(points),
        usual_beam=USUAL_BEAM,
        widening=Gap.of(paired_bootstrap(statistics[WIDTHS[-1]], statistics[USUAL_BEAM])),
    )


def _gain(curve: Curve) -> Iterator[str]:
    greedy, peak = curve.points[0], max(curve.points, key=lambda point: point.bleu)
    gain = peak.bleu - greedy.bleu
    if gain < 0.05:
        yield "No width beats greedy search."
        return
    yield f"Width {peak.beam} is best, {gain:.1f} BLEU above greedy."
    early = [point for point in curve.points[1:] if point.beam < min(peak.beam, USUAL_BEAM + 1)]
    shares = [
        f"{max(0, point.bleu - greedy.bleu) / gain:.0%} at width {point.beam}" for point in early
    ]
    if shares:
        yield f"Of that gain you have {', '.join(shares)}."


def _widening(curve: Curve) -> str:
    gap = curve.widening
    verdict = "hurts" if gap.difference < 0 else "helps"
    return (
        f"Widening from {curve.usual_beam} to {curve.points[-1].beam} "
        f"{verdict if gap.significant else 'makes no clear difference'} "
        f"({gap.difference:+z.1f} BLEU, {gap.p_text})."
    ).replace("-", "−")
