import shutil

import pytest

from seqlens.training.runs import Run
from tests.training.processes import NOISY, train, write_corpus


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
