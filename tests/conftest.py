import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from hypothesis import settings

import seqlens
from seqlens.runs.run import Run
from seqlens.threads import keep_numpy_to_one_thread
from tests.processes import NOISY, train, write_corpus

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")
# Tiny models gain nothing from more threads, which spin while they wait on a busy machine.
torch.set_num_threads(1)
keep_numpy_to_one_thread()
os.environ["OMP_NUM_THREADS"] = "1"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty SEQLENS_HOME, and no corpora."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SEQLENS_HOME", str(folder))
    monkeypatch.delenv("SEQLENS_DATA", raising=False)
    return folder


@pytest.fixture(autouse=True)
def main_module(monkeypatch):
    """Streamlit's AppTest replaces __main__, which multiprocessing would then run in a child."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def en_fr():
    return seqlens.load("en-fr")


@pytest.fixture(scope="session")
def first_en_fr():
    """The first release's weights, for tests that quote a search and must outlast retraining."""
    return seqlens.load(Path(__file__).parent / "released" / "en-fr")


@pytest.fixture
def cli():
    """Runs `seqlens ARGUMENTS` in a real process."""

    def run(*arguments, stdin=b""):
        command = [sys.executable, "-m", "seqlens", *map(str, arguments)]
        data = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run(command, input=data, capture_output=True, check=False)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def pairs_file(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus") / "pairs.tsv")


@pytest.fixture(scope="session")
def undisturbed(pairs_file, tmp_path_factory):
    """The folder of a run that nothing happened to. Not to be changed."""
    folder = tmp_path_factory.mktemp("undisturbed") / "run"
    train(pairs_file, "--out", folder, *NOISY)
    return folder


@pytest.fixture
def finished(undisturbed, home):
    """A copy of it in the library."""
    return Run(shutil.copytree(undisturbed, home / "runs" / "mine"))
