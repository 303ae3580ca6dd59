"""Sentences that a model trained on are found by their content, and left out of its score."""

import json
import shutil

import pytest

from seqlens.corpora.digests import digests, stored_digests
from seqlens.corpora.splits import Example, bucket
from seqlens.errors import SeqlensError
from seqlens.evaluation.scoring import evaluate
from seqlens.evaluation.submissions import Submission
from seqlens.evaluation.testsets import TRAINED_ON, EvaluationSet, open_set
from seqlens.runs.overlap import trained_rows
from tests.processes import train


def sources(*texts):
    return EvaluationSet("some", "all", [Example(text, (f"{text} ref",)) for text in texts])


def test_a_training_file_under_another_name_is_scored_on_its_held_out_lines_alone(
    finished, pairs_file, tmp_path, cli
):
    lines = pairs_file.read_text("utf-8").splitlines()
    (tmp_path / "test.tsv").write_text("\n".join(line.capitalize() for line in lines), "utf-8")
    held_out = sum(bucket(line.split("\t")[0]) < 8 for line in lines)
    report = json.loads(cli("evaluate", tmp_path / "test.tsv", "-m", "mine", "--json").stdout)
    assert (report["sentences"], report["left_out"]) == (held_out, {TRAINED_ON: 150 - held_out})


def test_a_parents_sentences_count_too(finished, pairs_file, tmp_path):
    (tmp_path / "more.tsv").write_text("a a a a a cat\tun chat\n")
    train(tmp_path / "more.tsv", "--init-from", "mine", "--out", tmp_path / "more", "--updates", 1)
    parents = trained_rows(["mine"], open_set([str(pairs_file)]))
    assert trained_rows([str(tmp_path / "more")], open_set([str(pairs_file)])) == parents != set()
    shutil.rmtree(finished.folder)
    assert trained_rows([str(tmp_path / "more")], sources("new", "A a a a a cat!")) == {1}


def test_a_shipped_model_knows_its_sentences_without_the_corpus():
    data = sources("thank you", "The zebra audits my umbrella.", "GO AWAY")
    assert trained_rows(["en-fr"], data) == trained_rows(["study/dot"], data) == {0, 2}
    stored = stored_digests("tatoeba-en-fr")
    assert (stored[1:] > stored[:-1]).all()
    assert digests(["Merci !"])[0] in stored


def test_other_systems_lose_the_same_lines_and_nothing_left_is_refused():
    data = sources("one", "two", "three")
    theirs = [Submission("theirs", ["one ref", "wrong", "three ref"])]
    report = evaluate([], data, submissions=theirs, trained={1}).report
    assert (report.sentences, report.systems[0].exact) == (2, 100)
    with pytest.raises(SeqlensError, match="all 3 sentences of some are in the model's training"):
        evaluate([], data, submissions=theirs, trained={0, 1, 2})
