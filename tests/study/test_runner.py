import os
import shutil
from itertools import product

import pytest
import torch

import seqlens
from seqlens.errors import SeqlensError
from seqlens.model.checkpoint import WEIGHTS
from seqlens.model.loaders import load_model
from seqlens.runs.creation import complete_recipe, created
from seqlens.runs.training_corpus import read_training_corpus
from seqlens.study.measurements import MEASUREMENTS, load_study
from seqlens.study.plan import read_plan
from seqlens.study.runner import RESULTS, StudyFolder
from seqlens.study.user_runs import measure_user_run, user_run
from seqlens.training import store
from seqlens.training.trainer import Trainer

CPU = torch.device("cpu")
PLAN = """
seeds = [1, 2]
[base]
corpus = '{corpus}'
budget = {{ updates = 4 }}
validations = 2
batch_tokens = 100
architecture = {{ width = 8 }}
[settings]
always = {{}}
no-attention.architecture = {{ attention = "none" }}
[bottleneck]
seeds = [1]
settings = ["always"]
changes = {{ budget = {{ updates = 2 }} }}
"""


@pytest.fixture
def corpus(tmp_path):
    sources = [" ".join(s) for size in (2, 3, 4) for s in product("abcd", repeat=size)]
    path = tmp_path / "letters.tsv"
    path.write_text("".join(f"{source}\t{source[::-1].upper()}\n" for source in sources))
    return path


@pytest.fixture
def plan(tmp_path, corpus):
    path = tmp_path / "plan.toml"
    path.write_text(PLAN.format(corpus=corpus))
    return path


def complete(plan, out):
    messages = []
    StudyFolder(read_plan(plan), out, messages.append).complete(CPU, out / "published")
    return [" ".join(message.split()[:2]) for message in messages]


def test_one_command_trains_measures_times_and_publishes(cli, plan, tmp_path):
    out = tmp_path / "runs"
    done = cli("study", plan, "--out", out, "--device", "cpu")
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("| Setting |")
    assert "Attention beats a fixed context vector." in done.stdout
    study = load_study(out / "published")
    assert [(run.setting, run.recipe["seed"]) for run in study.main] == [
        *product(["always", "no-attention"], [1, 2])
    ]
    assert [run.curves["update"][-1] for run in (*study.main, *study.bottleneck)] == [4] * 4 + [2]
    assert all(run.results.sentences and run.trained_on.endswith("CPU") for run in study.main)
    assert min(study.speeds["always"], study.speeds["no-attention"]) > 0
    assert seqlens.load(out / "published" / "no-attention").translate("a b").best.attention is None

    published = (out / "published" / MEASUREMENTS).read_bytes()
    assert complete(plan, out) == []
    assert (out / "published" / MEASUREMENTS).read_bytes() == published

    shutil.rmtree(out / "main")  # timing needs only what is published
    retimed = cli("study", "--retime", "--publish", out / "published")
    assert retimed.stderr.split() == ["Timing", "always", "Timing", "no-attention"]
    assert load_study(out / "published").main == study.main


def test_an_interrupted_study_ends_as_an_unbroken_one(plan, tmp_path, monkeypatch):
    complete(plan, tmp_path / "whole")
    run = Trainer.run

    def interrupted(trainer):
        for progress in run(trainer):
            if trainer.recipe.seed == 2 and progress.position.update == 3:
                raise KeyboardInterrupt
            yield progress

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "run", interrupted)
        with pytest.raises(KeyboardInterrupt):
            complete(plan, tmp_path / "broken")
    (tmp_path / "broken/main/always-1" / RESULTS).unlink()
    steps = complete(plan, tmp_path / "broken")
    assert steps[:2] == ["Measuring main/always-1", "Training main/always-2"]
    assert load_study(tmp_path / "broken/published") == load_study(tmp_path / "whole/published")


def test_runs_of_another_recipe_are_not_reused(plan, tmp_path):
    trial = read_plan(plan)[-1]
    (tmp_path / trial.name).mkdir(parents=True)
    store.save_recipe(trial.recipe.replace(dropout=0.5), tmp_path / trial.name)
    with pytest.raises(SeqlensError, match="trained with another dropout"):
        complete(plan, tmp_path)
    assert not (tmp_path / "main").exists()


def test_a_corpus_without_a_test_split_is_refused_before_training(plan, corpus, tmp_path):
    corpus.write_text("a b\tB A\nc d\tD C\n")
    with pytest.raises(SeqlensError, match="too small"):
        complete(plan, tmp_path / "runs")
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"none"', '"psychic"', "In the setting no-attention"),
        ('["always"]', '["sometimes"]', "names sometimes"),
        ("no-attention.", '"../up".', "Name a setting"),
        ("seeds = [1, 2]", "", "seeds is missing"),
        ("[base]", "[base", "not valid TOML"),
    ],
)
def test_a_mistake_in_the_plan_is_named(plan, old, new, message):
    plan.write_text(plan.read_text().replace(old, new))
    with pytest.raises(SeqlensError, match=message):
        read_plan(plan)


def test_a_recipe_needs_a_folder(cli, plan):
    done = cli("study", plan)
    assert (done.returncode, done.stdout) == (1, "")
    assert "--out" in done.stderr


def test_a_guests_results_last_only_as_long_as_its_weights(corpus, tmp_path):
    folder, pairs = tmp_path / "mine", read_training_corpus([str(corpus)])
    recipe = complete_recipe({"budget": {"updates": 2}, "architecture": {"width": 8}}, pairs)
    with created(folder, recipe, pairs):
        list(Trainer(recipe, pairs.splits, folder, CPU, "letters").run())
    model = load_model(folder)
    assert user_run(folder, model).results is None
    measure_user_run(folder)
    assert user_run(folder, model).results.sentences == len(pairs.splits.examples("test"))
    os.utime(folder / WEIGHTS, (1, 1))
    assert user_run(folder, model).results is None


def test_one_setting_is_added_without_the_others_runs(plan, tmp_path):
    complete(plan, tmp_path / "first")
    published = tmp_path / "first" / "published"
    before, messages = load_study(published), []
    added = 'transformer.architecture = { family = "transformer", width = 8 }\n[bottleneck]'
    plan.write_text(plan.read_text().replace("[bottleneck]", added))
    folder = StudyFolder(read_plan(plan), tmp_path / "second", messages.append)
    with pytest.raises(SeqlensError, match="lacks main/transformer-1"):
        folder.complete(CPU, published, only=["always"])
    folder.complete(CPU, published, only=["transformer"])
    after = load_study(published)
    assert (after.main[:4], after.bottleneck) == (before.main, before.bottleneck)
    assert all("transformer" in message for message in messages)
    assert after.main[-1].untrained != after.main[-2].untrained  # each seed has its own weights
