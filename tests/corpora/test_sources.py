import hashlib
import json
from dataclasses import replace

import pytest
import typer
from typer.testing import CliRunner

from seqlens.cli.corpus import corpus
from seqlens.corpora.catalogue import CATALOGUE
from seqlens.corpora.downloads import RemoteFile
from seqlens.corpora.readers import ReadOptions
from seqlens.corpora.sources import open_corpus, open_splits
from seqlens.errors import SeqlensError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SEQLENS_HOME", str(tmp_path))
    monkeypatch.setenv("SEQLENS_DATA", str(tmp_path))


def run(*arguments):
    app = typer.Typer()
    app.command()(corpus)
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_a_task_wins_over_a_file_unless_it_is_written_as_a_path(tmp_path):
    (tmp_path / "dates").write_text("a\tb\n")
    assert len(open_corpus(["dates"]).pairs) == 20_000
    assert open_corpus(["./dates"]).pairs == [("a", "b")]


def test_two_files_are_split_without_loss(tmp_path):
    pairs = [(f"line {n}", f"ligne {n}") for n in range(300)]
    for name, side in zip(("x.en", "x.fr"), zip(*pairs, strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(side))
    splits = open_splits(["x.en", "x.fr"])
    assert splits.test
    assert sorted(splits.train + splits.validation + splits.test) == sorted(pairs)
    assert splits.languages == ("en", "fr")


def test_a_catalogue_corpus_keeps_its_splits_in_both_directions(tmp_path, monkeypatch):
    content = "".join(f"1\t줄 {n}\t2\tline {n}\n" for n in range(90)).encode()
    (tmp_path / "toy.tsv").write_bytes(content)
    file = RemoteFile("toy.tsv", "", hashlib.sha256(content).hexdigest())
    name, swap = "tatoeba-en-ko", ReadOptions(swap=True)
    monkeypatch.setitem(CATALOGUE, name, replace(CATALOGUE[name], files=(file,)))
    assert open_splits([name]).test  # so few pairs in a user's file would hold nothing out
    assert open_splits([name], swap) == open_splits([name]).flipped()
    assert open_corpus([name], swap).pairs[0] == ("줄 0", "line 0")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (["tatoeba"], "The names: reversal.*tatoeba-en-fr"),
        (["x" * 300], "No file, task"),
        (["missing.tsv"], "no file missing.tsv"),
        (["."], "is a folder"),
        (["a", "b", "c"], "not 3"),
        (["tatoeba-en-fr"], "has not been downloaded.*fra-eng.zip"),
    ],
)
def test_mistakes(spec, message):
    with pytest.raises(SeqlensError, match=message):
        open_splits(spec)


def test_a_task_takes_no_file_settings():
    with pytest.raises(SeqlensError, match="no encoding setting"):
        open_corpus(["dates"], ReadOptions(encoding="cp949"))


def test_the_command_counts_and_prints_pairs(tmp_path):
    text = "[b]tea[/b]\tthé\n[b]tea[/b]\tthé\nmilk\t\n"
    (tmp_path / "own.tsv").write_text(text, encoding="cp1252")
    summary = run("own.tsv").stdout
    for expected in ("cp1252", "repeated pair: 1", "empty side: 1", "[b]tea[/b]"):
        assert expected in summary
    result = run("own.tsv", "--pairs", "--source-column", "2")
    assert json.loads(result.stdout) == ["thé", "[b]tea[/b]"]
    assert "not UTF-8" in result.stderr
