"""The measurements of one model, and the shipped study against its recipe, weights and manual."""

import json
import math
from statistics import fmean

import pytest
import sacrebleu

import seqlens
from seqlens.analysis.probes import gradient_norms
from seqlens.corpora.splits import Example
from seqlens.errors import DamagedError
from seqlens.figures import palette
from seqlens.figures.study.series import study_series
from seqlens.figures.study.teacher_forcing import epsilon_curve, learning_curves, recovery_chart
from seqlens.storage import app_folder
from seqlens.study.measurements import MEASUREMENTS, differences, load_study, study_folder
from seqlens.study.measuring import gradients, measure, repeats_a_word
from seqlens.study.plan import read_plan
from seqlens.study.tables import markdown_report
from seqlens.training.recipe import Recipe

# Model-written.
EXAMPLES = [
    Example("She bought a red car yesterday.", ("Elle a acheté une voiture rouge hier.",)),
    Example("We like this small town.", ("Nous aimons cette petite ville.",)),
    Example("My brother sold his old boat to a friend.", ("Mon frère a vendu son bateau.",)),
    Example("The cat is asleep.", ("Le chat dort.",)),
]


@pytest.fixture(scope="module")
def study():
    return load_study()


def test_scores_are_sacrebleus():
    translator = seqlens.load("study/always")
    outputs = [translator.translate(e.source).text for e in EXAMPLES]
    references = [[e.references[0] for e in EXAMPLES]]
    results = measure(translator, EXAMPLES)
    assert results.bleu.value == round(sacrebleu.corpus_bleu(outputs, references).score, 2)
    assert results.chrf.value == round(sacrebleu.corpus_chrf(outputs, references).score, 2)
    assert sum(score.sentences for score in results.by_length) == results.sentences == 4
    assert results.recovery.bleu_after < results.recovery.bleu_before


def test_mean_gradients_count_back_from_the_end():
    model, example = seqlens.load("study/plain-rnn").model, EXAMPLES[1]
    ids = model.source.encode_ids([example.source]), model.target.encode_ids(example.references)
    (norms,) = gradient_norms(model.twin, *ids)
    found, half = gradients(model, [example]), len(norms) // 2
    assert found.norms["sentence"] == pytest.approx(norms[::-1], rel=0.01)
    logs = [math.log10(norm) for norm in norms]
    assert found.reach.value == pytest.approx(fmean(logs[:half]) - fmean(logs[half:]), abs=1e-3)


def test_a_repeat_is_the_same_word_twice_running():
    assert repeats_a_word("Une voiture Voiture.")
    assert not repeats_a_word("Le chat voit le chat ! ?")


def test_the_shipped_study_is_its_recipes(study):
    trials = read_plan(app_folder() / "recipes" / "study.toml")
    planned = [(trial.setting, trial.recipe) for trial in trials]
    shipped = [(run.setting, Recipe(**run.recipe)) for run in (*study.main, *study.bottleneck)]
    assert shipped == planned
    assert set(study.speeds) == set(study.runs())
    for setting, runs in study.runs().items():
        assert seqlens.load(f"study/{setting}").model.parameter_count == runs[0].parameters
    assert sum(file.stat().st_size for file in study_folder().rglob("*")) < 34e6


def test_the_settings_of_a_seed_saw_the_same_batches(study):
    logs = {
        (r.corpus, r.recipe["seed"], r.curves["tokens"]) for r in (*study.main, *study.bottleneck)
    }
    assert len(logs) == 3 + 2


def test_the_manual_shows_the_shipped_verdicts(study):
    verdicts = markdown_report(study).split("\n\n")[2]
    assert verdicts in (app_folder() / "docs" / "study.md").read_text("utf-8")


def test_each_drawn_epsilon_starts_and_ends_as_its_schedule_does(study):
    for schedule in palette.SCHEDULE_COLOURS:
        run = study.runs()[schedule][0]
        drawn = dict(zip(*epsilon_curve(run), strict=True))
        end = {"always": 1, "constant": 0.5, "linear": 0.1, "exponential": 0.1}.get(schedule, 0)
        assert drawn[run.curves["update"][-1]] == pytest.approx(end, abs=0.01)
        assert drawn[0] == {"never": 0, "constant": 0.5}.get(schedule, 1)


def test_a_schedule_has_its_colour_and_its_seeds_in_every_chart(study):
    runs = study.runs()["linear"]
    chosen = [study_series("linear", runs)]
    traces = [*learning_curves(chosen).data, *recovery_chart(chosen).data]
    assert {t.line.color for t in traces if not t.fill} == {palette.SCHEDULE_COLOURS["linear"]}
    band, line = (trace for trace in traces if "BLEU" in trace.name)
    ends, last = [run.curves["bleu"][-1] for run in runs], len(line.y) - 1
    assert line.y[last] == pytest.approx(fmean(ends), abs=0.01)
    assert band.y[last : last + 2] == (min(ends), max(ends))


def test_differences_name_the_setting_and_both_values(study):
    always, gru = (study.runs()[name][0].recipe for name in ("always", "gru"))
    assert differences(gru, always) == {"cell": ("gru", "lstm")}
    assert differences(study.bottleneck[0].recipe, always) == {
        "corpus": ("reversal-long", "tatoeba-en-fr"),
        "budget": ("3 epochs", "2 epochs"),
    }


@pytest.mark.parametrize("content", ["", json.dumps({"format_version": 1, "main": [{}]})])
def test_damaged_measurements_are_named(tmp_path, content):
    (tmp_path / MEASUREMENTS).write_text(content)
    with pytest.raises(DamagedError, match=MEASUREMENTS):
        load_study(tmp_path)


def test_a_setting_that_one_recipe_lacks_is_a_difference():
    base = {"architecture": {"cell": "lstm", "width": 8}}
    other = {"architecture": {"width": 8, "heads": 2}, "mix": [], "augment": {"drop_stop": 0.0}}
    assert differences(other, base) == {"cell": (None, "lstm"), "heads": (2, None)}
