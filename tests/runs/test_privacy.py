"""Which runs are private, and what leaves with an export."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest

import seqlens
from seqlens.errors import SeqlensError
from seqlens.runs.archive import export_model, export_run, import_run
from seqlens.runs.creation import complete_recipe, created
from seqlens.runs.library import delete_run, list_library, list_runs, rename_run
from seqlens.runs.privacy import is_open_to_visitors, set_shared
from seqlens.runs.run import Run
from seqlens.runs.training_corpus import read_training_corpus
from seqlens.storage import shipped_folder
from tests.processes import BRIEF, train


@pytest.fixture
def new_run(home):
    def create(name, corpus="reversal", **choices):
        pairs = read_training_corpus([str(corpus)])
        with created(home / "runs" / name, complete_recipe(choices, pairs), pairs) as run:
            return run

    return create


def test_a_file_of_ones_own_makes_a_run_private_even_when_mixed_in(new_run, pairs_file):
    assert is_open_to_visitors(new_run("task"))
    assert is_open_to_visitors(new_run("tuned", init_from="en-fr"))
    assert not is_open_to_visitors(new_run("own", pairs_file))
    assert not is_open_to_visitors(new_run("mixed", mix=[{"corpus": [str(pairs_file)]}]))


def test_privacy_passes_to_every_descendant_but_sharing_does_not(home, new_run):
    runs = home / "runs"
    train("reversal", "--out", runs / "task", *BRIEF)
    assert is_open_to_visitors(new_run("of-task", init_from="task"))
    pairs = read_training_corpus(["reversal"]).splits.train[:200]
    (runs / "words.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in pairs))
    train(runs / "words.tsv", "--out", runs / "own", *BRIEF)
    set_shared(Run(runs / "own"), is_shared=True)
    train("reversal", "--init-from", runs / "own", "--out", runs / "child", "--updates", 1)
    assert seqlens.load("child").model.data.parent == "own"
    delete_run(Run(runs / "own"))
    assert not is_open_to_visitors(Run(runs / "child"))
    assert not is_open_to_visitors(new_run("grandchild", init_from="child"))


def test_a_run_of_which_it_is_not_known_is_private(new_run):
    plain, tuned = new_run("plain"), new_run("tuned", init_from="en-fr")
    for run in (plain, tuned):  # as an earlier version stored them
        stored = json.loads((run.folder / "run.json").read_bytes())
        del stored["private"]
        (run.folder / "run.json").write_text(json.dumps(stored))
    assert (is_open_to_visitors(plain), is_open_to_visitors(tuned)) == (True, False)
    (plain.folder / "run.json").write_text("{")
    assert not is_open_to_visitors(plain)


def test_sharing_follows_a_rename_but_not_an_archive(finished, new_run):
    set_shared(finished, is_shared=True)
    renamed = rename_run(finished, "ours")
    assert is_open_to_visitors(renamed)
    for run in (renamed, new_run("task")):
        assert not is_open_to_visitors(import_run(io.BytesIO(export_run(run)), "a.zip"))
    set_shared(renamed, is_shared=False)
    assert not is_open_to_visitors(renamed)


def test_the_model_alone_holds_no_sentence_of_its_corpus(finished, pairs_file):
    with zipfile.ZipFile(io.BytesIO(export_model(finished))) as packed:
        files = {name.removeprefix("mine/"): packed.read(name) for name in packed.namelist()}
    model = {"config.json", "model.safetensors", "source.model", "target.model", "tidying.json"}
    assert set(files) == model
    sentences = pairs_file.read_bytes().replace(b"\t", b"\n").splitlines()
    quoted = [b'"%s"' % sentence for sentence in sentences]
    assert any(sentence in (finished.folder / "config.json").read_bytes() for sentence in quoted)
    assert not any(sentence in b"".join(files.values()) for sentence in quoted)


def test_the_model_alone_imports_translates_alike_and_can_be_deleted(finished):
    model = import_run(io.BytesIO(export_model(finished)), "download.zip")
    assert (list_runs(), list_library()) == ([finished], [finished, model])
    assert not is_open_to_visitors(model)
    before, after = (seqlens.load(run.name).translate("the red cat") for run in (finished, model))
    assert (after.source, after.best) == (before.source, before.best)
    delete_run(rename_run(model, "other"))
    assert list_library() == [finished]


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "source.model"])
def test_a_model_that_lacks_a_file_is_refused(finished, name):
    whole, cut = zipfile.ZipFile(io.BytesIO(export_model(finished))), io.BytesIO()
    with zipfile.ZipFile(cut, "w") as packed:
        for member in set(whole.namelist()) - {f"mine/{name}"}:
            packed.writestr(member, whole.read(member))
    with pytest.raises(SeqlensError, match=f"{name}|no runs or models"):
        import_run(cut, "cut.zip")
    assert list_library() == [finished]


def test_a_zipped_model_in_the_shipped_form_keeps_its_tables(tmp_path):
    path = shutil.make_archive(tmp_path / "copy", "zip", shipped_folder() / "study" / "dot")
    with Path(path).open("rb") as archive:
        copy = seqlens.load(import_run(archive, "copy.zip").name).model
    assert copy.fingerprint == seqlens.load("study/dot").model.fingerprint
    assert copy.counts.count("the") > 0
