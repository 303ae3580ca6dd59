import json

import pytest

from seqlens.errors import SeqlensError
from seqlens.runs.run import Run
from seqlens.storage import app_folder
from seqlens.text.byte_pieces import BYTES
from seqlens.training.recipe import Recipe, read_recipe
from seqlens.training.store import load_recipe
from tests.processes import BRIEF, train, weights, write_corpus


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "pairs.tsv")


def test_five_pairs_train_and_say_their_real_vocabulary(capsys, tmp_path):
    pairs = "Water,물\nFire,불\nA dog,개\nA house,집\nA book,책\nA book,책\n"
    (tmp_path / "five.csv").write_bytes(f"English,Korean\n{pairs}".encode("cp949"))
    out = tmp_path / "run"
    train(tmp_path / "five.csv", "--out", out, *BRIEF, "--vocabulary", 8000, "--swap")
    done = capsys.readouterr()
    assert done.out.startswith("Finished 12 updates")
    assert len(done.out.splitlines()) == 1
    source, target = Run(out).status().sizes.vocabularies
    assert max(source, target) < 100 + len(BYTES)
    assert f"vocabularies of {source} and {target} pieces" in done.err
    assert "repeated pair: 1" in done.err
    assert (out / "corpus.tsv").read_text("utf-8").startswith("물\tWater\n")


def test_flags_override_a_recipe_whose_corpus_lies_beside_it(corpus, tmp_path):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(
        'corpus = "pairs.tsv"\nbudget = { epochs = 9 }\nseed = 7\n'
        'architecture = { cell = "gru", attention = "dot" }\n'
    )
    train("--recipe", recipe, "--out", tmp_path / "run", *BRIEF, "--attention", "additive")
    used = load_recipe(tmp_path / "run")
    assert (used.seed, used.budget.updates, used.budget.epochs) == (7, 12, None)
    assert (used.architecture.cell, used.architecture.attention) == ("gru", "additive")


@pytest.mark.parametrize("name", ["en-fr", "en-fr-transformer", "fr-en", "en-ko", "ko-en"])
def test_a_shipped_recipe_is_the_shipped_models(name, tmp_path):
    path = app_folder() / "recipes" / f"{name}.toml"
    choices, used = read_recipe(path), load_recipe(app_folder() / "checkpoints" / name)
    assert Recipe(**choices, architecture=used.architecture) == used  # which is its parent's
    with pytest.raises(SeqlensError, match="has not been downloaded"):
        train("--recipe", path, "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (("--width", 33), "width must be even"),
        (("--layers", 0), "layers cannot be 0"),
        (("--updates", 5, "--epochs", 1), "exactly one budget"),
        (("--minutes", "nan"), "minutes cannot be nan"),
        (("--learning-rate", -1), "learning_rate cannot be"),
        (("--teacher-forcing", "constant", "--constant", 2), "constant cannot be 2"),
        (("--max-length", 1), "Nothing is left to train on"),
        (("--encoding", "klingon"), "No encoding is named"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(corpus, tmp_path, flags, reason):
    with pytest.raises(SeqlensError, match=reason):
        train(corpus, "--out", tmp_path / "run", *flags)
    assert not (tmp_path / "run").exists()


def test_pairs_that_are_all_too_long_are_refused_with_their_count(tmp_path):
    rows = (f"{'word ' * 300}{n}\t{'mot ' * 300}{n}\n" for n in range(3))
    (tmp_path / "long.tsv").write_text("".join(rows))
    with pytest.raises(SeqlensError, match="all 3 pairs are longer than 100"):
        train(tmp_path / "long.tsv", "--out", tmp_path / "run")


def test_nothing_is_overwritten(corpus, tmp_path):
    out = tmp_path / "run"
    train(corpus, "--out", out, *BRIEF)
    before = weights(out)
    for arguments, reason in [
        ((corpus, "--out", out), "already holds a run"),
        ((corpus, "--out", tmp_path), "not empty"),
        ((corpus, "--out", corpus), "is a file"),
        (("--resume", out, "--updates", 99), "own corpus and settings"),
        (("--resume", tmp_path), "no run to resume"),
    ]:
        with pytest.raises(SeqlensError, match=reason):
            train(*arguments)
    train("--resume", out)
    assert weights(out) == before
    assert json.loads((out / "status.json").read_text())["state"] == "finished"
