import json
import shutil

import pytest
import torch

import seqlens
from seqlens.architecture import RecurrentArchitecture
from seqlens.errors import DamagedError, SeqlensError
from seqlens.model.folders import save_model
from seqlens.model.loaders import load_model
from seqlens.model.registry import list_models
from seqlens.storage import write_bytes
from tests.toys import toy_translator


@pytest.fixture
def folder(home):
    save_model(toy_translator(attention="additive", layers=2).model, home / "runs" / "mine")
    return home / "runs" / "mine"


def test_a_saved_model_loads_by_name_and_by_folder(folder):
    expected = toy_translator(attention="additive", layers=2).translate("a b")
    assert seqlens.load("mine").translate("a b") == expected
    assert seqlens.load(folder).translate("a b") == expected


def test_loading_leaves_the_random_generator_alone(folder):
    before = torch.get_rng_state()
    load_model(folder)
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize("damage", ["missing", "empty", "halved", "other"])
@pytest.mark.parametrize(
    "name", ["config.json", "model.safetensors", "source.model", "target.model"]
)
def test_damage_is_reported_with_the_file(folder, name, damage):
    content = (folder / name).read_bytes()
    (folder / name).unlink()
    if damage != "missing":
        changed = {"empty": b"", "halved": content[: len(content) // 2], "other": b"[1]"}
        (folder / name).write_bytes(changed[damage])
    with pytest.raises(DamagedError, match=name):
        seqlens.load("mine")


def test_weights_of_another_model_are_refused(folder):
    shutil.copy(folder / "source.model", folder / "target.model")
    with pytest.raises(DamagedError, match="does not fit"):
        load_model(folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps({**config, "format_version": 99}))
    with pytest.raises(DamagedError, match="newer seqlens"):
        load_model(folder)


def test_a_run_cannot_hide_a_shipped_model(folder):
    folder.rename(folder.with_name("en-fr"))
    kinds = {listing.name: listing.kind for listing in list_models()}
    assert (kinds["en-fr"], kinds["runs/en-fr"]) == ("shipped", "trained")


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write_bytes(tmp_path / "file", b"old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_bytes(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"width": 33}, "even"),
        ({"cell": "tree"}, "cell cannot be 'tree'"),
        ({"size": 1}, "no setting"),
    ],
)
def test_bad_architectures_name_the_cause(values, message):
    with pytest.raises(SeqlensError, match=message):
        RecurrentArchitecture(**values)
