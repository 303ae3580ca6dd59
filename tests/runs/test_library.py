"""Naming, renaming, deleting, exporting and importing runs."""

import io
import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import seqlens
from seqlens.errors import SeqlensError
from seqlens.model.registry import list_models
from seqlens.runs import archive
from seqlens.runs.archive import export_run, import_run
from seqlens.runs.library import checked_name, delete_run, free_name, list_runs, rename_run
from seqlens.runs.run import Run
from tests.processes import NOISY, finish, spawn, train, weights


def files_of(run):
    with zipfile.ZipFile(io.BytesIO(export_run(run))) as packed:
        return {name.partition("/")[2]: packed.read(name) for name in packed.namelist()}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as packed:
        for name, data in files.items():
            packed.writestr(name, data)
    return content


def test_a_run_is_a_model_with_sentences_of_its_own(finished, pairs_file):
    assert ("mine", finished.folder, "trained") in list_models()
    sources = [line.split("\t")[0] for line in pairs_file.read_text("utf-8").splitlines()]
    examples = seqlens.load("mine").model.data.examples
    assert examples
    assert set(examples) <= set(sources)


def test_rename_and_delete(finished, home):
    renamed = rename_run(finished, " 물 v2 ")
    assert [run.name for run in list_runs()] == ["물 v2"]
    assert seqlens.load("물 v2").translate("the cat").hypotheses
    with pytest.raises(SeqlensError, match="no longer there"):
        delete_run(finished)
    delete_run(renamed)
    assert not [path for path in (home / "runs").iterdir() if path.is_dir()]


@pytest.mark.parametrize("name", ["", "..", "../up", "a/b", "a\\b", "NUL", "EN-FR", "x" * 61, ".a"])
def test_a_bad_name_changes_nothing(finished, name):
    with pytest.raises(SeqlensError):
        rename_run(finished, name)
    assert list_runs() == [finished]


@given(st.text(max_size=80) | st.sampled_from(["con", "en-fr", "Mine", "a. .", "nul.txt"]))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_a_free_name_is_valid_and_unused(finished, wish):
    name = free_name(wish)
    assert checked_name(name) == name
    assert name.casefold() not in ("mine", "en-fr")


def test_an_interrupted_run_travels_and_resumes(pairs_file, undisturbed, tmp_path):
    away = tmp_path / "away"
    finish(spawn(pairs_file, "--out", away, *NOISY, fault=("kill", "model.safetensors", 3)))
    run = import_run(io.BytesIO(export_run(Run(away))), "download.zip")
    assert (run.name, run.status().state) == ("away", "stopped")
    train("--resume", run.folder)
    assert weights(run.folder) == weights(undisturbed)


def test_an_import_keeps_only_a_runs_files_and_replaces_nothing(finished):
    files = files_of(finished)
    extras = {"setup.py": b"", "__MACOSX/._run.json": b"", ".stop": b"", "snapshots/a.pkl": b""}
    run = import_run(zipped(files | extras), "mine.zip")
    assert run.name == "mine-2"
    stored = {p.relative_to(run.folder).as_posix() for p in run.folder.rglob("*") if p.is_file()}
    assert stored == set(files)
    assert run.status().state == "finished"
    assert weights(run.folder) == weights(finished.folder)


def foreign_corpus(files):
    return json.dumps(json.loads(files["run.json"]) | {"origin": {"name": "notes.tsv"}})


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("../outside.txt", b"", "points outside"),
        ("run.json", None, "holds no runs"),
        ("other/run.json", b"{}", "holds 2 runs"),
        ("run.json", foreign_corpus, "names no task"),
        ("recipe.json", b'{"format_version": 99}', "newer seqlens"),
        ("corpus.tsv", b"a\tb\n", "corpus.tsv"),
        ("model.safetensors", b"not weights", "model.safetensors is damaged"),
        ("resume.safetensors", lambda files: files["model.safetensors"], "checksum"),
        ("target.model", None, "target.model"),
        ("snapshots/00000012.safetensors", None, "00000012"),
        ("metrics.json", None, "metrics.json is missing"),
    ],
)
def test_a_bad_zip_is_refused_and_leaves_nothing(finished, home, name, content, reason):
    files, before = files_of(finished), set(home.rglob("*"))
    files[name] = content(files) if callable(content) else content
    with pytest.raises(SeqlensError, match=reason) as refusal:
        import_run(zipped({k: v for k, v in files.items() if v is not None}), "bad.zip")
    assert ".import-" not in str(refusal.value)
    assert set(home.rglob("*")) == before


def test_a_cut_or_oversized_zip_is_refused(finished, monkeypatch):
    whole = export_run(finished)
    with pytest.raises(SeqlensError, match="not a zip"):
        import_run(io.BytesIO(whole[: len(whole) // 2]), "cut.zip")
    monkeypatch.setattr(archive, "MAX_BYTES", 1000)
    with pytest.raises(SeqlensError, match="the limit"):
        import_run(io.BytesIO(whole), "large.zip")
    assert list_runs() == [finished]
