"""run-1.zip is a half-trained run on model-written pairs, stored in version 1 of every format."""

from pathlib import Path

import pytest

import seqlens
from seqlens.training.archive import import_run
from seqlens.training.store import load_measurements
from tests.training.processes import train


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
