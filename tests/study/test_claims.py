import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlens.study.claims import Evidence, Finding, MeanGap, compare, findings
from seqlens.study.measurements import Estimate, load_study

FOR, AGAINST, UNSURE = MeanGap(2, 0, 1), MeanGap(0, 2, 1), MeanGap(0.5, 0, 1)


def seeds(*values, resamples=()):
    return [Estimate(value=v, resamples=[v + r for r in resamples]) for v in values]


def test_the_margin_over_seeds_is_students_paired_interval():
    gap = compare(seeds(11, 22, 33), seeds(10, 20, 30))  # gaps 1, 2, 3: deviation 1
    assert gap == pytest.approx((22, 20, 4.303 / math.sqrt(3)))
    assert gap.verdict == "within noise"


@pytest.mark.parametrize(
    ("first", "verdict"),
    [
        ((15, 25.1, 34.9), "reproduced"),
        ((5, 15.1, 24.9), "not reproduced"),
        ((10, 20, 30), "within noise"),
        ((30, 10, 40), "within noise"),
    ],
)
def test_a_gap_counts_only_beyond_its_margin(first, verdict):
    assert compare(seeds(*first), seeds(10, 20, 30)).verdict == verdict


def test_the_test_sets_uncertainty_joins_that_of_the_seeds():
    gap = compare(seeds(11, 12, 13, resamples=(-1, 0, 1)), seeds(10, 10, 10, resamples=(0, 0, 0)))
    assert gap.margin == pytest.approx(math.hypot(4.303 / math.sqrt(3), 1.96))


def test_luck_that_both_settings_share_cancels_out():
    shared = (-5, 0, 5)
    assert compare(seeds(11, 11, resamples=shared), seeds(10, 10, resamples=shared)).margin == 0


def test_one_seed_never_settles_a_claim():
    assert compare(seeds(90), seeds(1)).verdict == "within noise"


@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 100)), min_size=1, max_size=14))
def test_swapping_the_settings_swaps_the_verdict(pairs):
    first, second = (seeds(*side) for side in zip(*pairs, strict=True))
    assert {compare(first, second).verdict, compare(second, first).verdict} in (
        {"within noise"},
        {"reproduced", "not reproduced"},
    )


@pytest.mark.parametrize(
    ("gaps", "verdict"),
    [
        ([FOR, UNSURE], "reproduced"),
        ([FOR, FOR, AGAINST], "not reproduced"),
        ([UNSURE, UNSURE], "within noise"),
    ],
)
def test_a_claim_falls_with_any_comparison_against_it(gaps, verdict):
    assert Finding("", "", "", [Evidence("a", "b", "c", gap) for gap in gaps]).verdict == verdict


def test_verdicts_follow_the_measurements_and_not_the_names():
    study, swap = load_study(), {"always": "no-attention", "no-attention": "always"}
    runs = [run.replace(setting=swap[run.setting]) for run in study.main if run.setting in swap]
    real = {finding.name: finding.verdict for finding in findings(study)}
    swapped = {f.name: f.verdict for f in findings(study.replace(main=runs, bottleneck=()))}
    assert len(real) == 10
    # The others lack their settings.
    assert set(swapped) == {"attention", "length", "untrained gradient", "gradient"}
    assert (real["attention"], swapped["attention"]) == ("reproduced", "not reproduced")


def test_early_learning_is_the_first_quarter_without_the_untrained_model():
    study = load_study()
    logs = {"always": (99, 10, 20, 0), "never": (0, 1, 2, 99)}
    runs = [
        run.replace(curves={"fraction": (0, 0.1, 0.25, 1), "bleu": logs[run.setting]})
        for run in study.main
        if run.setting in logs
    ]
    (early,) = findings(study.replace(main=runs, bottleneck=()), "teacher forcing")
    assert early.evidence[0].gap == (15, 1.5, 0)
