"""Half-trained runs and tiny studies on model-written pairs, in versions 1 and 2 of the formats.

Each was written, and its figures here were measured, by the release of that version.
"""

import json
from pathlib import Path

import pytest

import seqlens
from seqlens.evaluation.report import stored_report
from seqlens.runs.archive import import_run
from seqlens.training.store import load_measurements
from tests.processes import train
from tests.released.record import HERE, unpack


@pytest.fixture
def run():
    with Path(__file__).with_name("run-1.zip").open("rb") as archive:
        return import_run(archive, "run-1.zip")


def test_its_model_reads_as_typed_and_scores_as_it_did(run):
    trace = seqlens.load(run.name).translate("the cat sees paul")
    assert trace.source == "the cat sees paul"
    assert trace.best.logprob == pytest.approx(-85.78368, abs=1e-3)


def test_it_resumes_to_where_it_would_have_come(run):
    train("--resume", run.folder)
    assert load_measurements(run.folder)[-1].forced_loss == pytest.approx(3.150576, abs=1e-4)
    assert seqlens.load(run.name).read("the cat") == "the cat"


def test_a_study_goes_on_without_training_again_and_prints_the_same(cli, tmp_path, monkeypatch):
    unpack("study-1.zip", tmp_path)
    monkeypatch.chdir(tmp_path)
    before = Path("out/main/always-1/model.safetensors").read_bytes()
    published = Path("out/published/measurements.json")
    measured = json.loads(published.read_text("utf-8"))
    done = cli("study", "plan.toml", "--out", "out")
    assert "Training" not in done.stderr
    assert Path("out/main/always-1/model.safetensors").read_bytes() == before
    again = json.loads(published.read_text("utf-8"))
    assert all(run.pop("untrained") for run in (*again["main"], *again["bottleneck"]))
    assert again == measured | {"format_version": 2}
    now, then = (text.splitlines() for text in (done.stdout, Path("printed.md").read_text("utf-8")))
    rows = iter(line.split("|")[2:8] for line in now)  # there are more claims now
    assert all(line.split("|")[2:8] in rows for line in then)


def test_its_stored_scores_still_belong_to_its_weights(run):
    pinned = json.loads((HERE / "commands.json").read_text("utf-8"))
    (report,) = next(lines for command, lines in pinned.items() if command.startswith("evaluate"))
    (run.folder / "measurements.json").write_text(json.dumps(report))
    assert stored_report(run.folder, seqlens.load(run.name).model.fingerprint).sentences == 2


def test_a_version_2_transformer_with_a_parent_and_a_mixture_scores_and_resumes_as_it_did():
    with (HERE / "run-2.zip").open("rb") as archive:
        run = import_run(archive, "run-2.zip")
    trace = seqlens.load(run.name).translate("the red cat")
    assert trace.best.logprob == pytest.approx(-16.036715, abs=1e-3)
    train("--resume", run.folder)
    assert load_measurements(run.folder)[-1].forced_loss == pytest.approx(3.587769, abs=1e-4)


def test_a_version_2_study_is_published_again_unchanged(cli, tmp_path, monkeypatch):
    unpack("study-2.zip", tmp_path)
    monkeypatch.chdir(tmp_path)
    published = Path("out/published/measurements.json")
    measured = json.loads(published.read_text("utf-8"))
    assert "Training" not in cli("study", "plan.toml", "--out", "out").stderr
    assert json.loads(published.read_text("utf-8")) == measured
