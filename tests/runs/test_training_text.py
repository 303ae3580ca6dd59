"""Evidence from training: the counts, and the nearest pairs."""

import io

import pytest

import seqlens
from seqlens.corpora.nearest import PairIndex
from seqlens.errors import DamagedError
from seqlens.model.registry import find_model, list_models
from seqlens.runs.archive import export_run, import_run
from seqlens.runs.training_corpus import stored_splits
from seqlens.runs.training_text import training_text
from tests.processes import train

PAIRS = [("The cat sleeps.", "A"), ("The cat sleeps.", "B"), ("The otter swims.", "C")]


def test_the_sentence_itself_comes_first_and_then_rare_words():
    index = PairIndex("test")
    index.build([*PAIRS, *((f"The cat has {n} toys.", "D") for n in range(20))])
    assert index.nearest("the CAT sleeps")[0] == ("The cat sleeps.", ("A", "B"), True)
    assert index.nearest("The cat and the otter.")[0] == ("The otter swims.", ("C",), False)


@pytest.mark.parametrize("typed", ['"cat" OR (NEAR', "cat* ^ text:x", "?!", "cat\0'; DROP TABLE"])
def test_a_sentence_is_never_read_as_a_query(typed):
    index = PairIndex("test")
    index.build(PAIRS)
    assert len(index.nearest(typed)) == ("cat" in typed)


def test_a_damaged_index_is_dropped():
    index = PairIndex("test")
    index.build(PAIRS)
    index.path.write_bytes(b"not a database" * 100)
    with pytest.raises(DamagedError, match="made again"):
        index.nearest("cat")
    assert not index.path.exists()


def test_a_run_counts_and_finds_its_training_pairs_alone(finished):
    model, splits = seqlens.load(finished.folder).model, stored_splits(finished)
    assert model.counts.count("cat") == sum(s.split().count("cat") for s, _ in splits.train)
    text = training_text(finished.folder, model.data)
    text.index.build(text.read())
    assert text.is_private
    assert text.index.nearest(splits.train[0][0])[0].is_same
    assert not text.index.nearest(splits.test[0][0])[0].is_same
    copy = import_run(io.BytesIO(export_run(finished)), "copy.zip")
    assert seqlens.load(copy.folder).model.counts.by_count == model.counts.by_count


def test_a_child_keeps_its_parents_counts(finished, tmp_path):
    (tmp_path / "more.tsv").write_text("cat water sees\tchat\nthe deer\tle un\n")
    train(tmp_path / "more.tsv", "--out", tmp_path / "child", "--init-from", "mine", "--updates", 2)
    parent, child = (seqlens.load(name).model.counts for name in ("mine", tmp_path / "child"))
    assert (child.count("red"), child.count("deer")) == (parent.count("red"), 1)


def test_every_shipped_model_has_counts_and_names_its_corpora():
    assert all((listing.folder / "counts.json.gz").is_file() for listing in list_models())
    text = training_text(find_model("fr-en"), seqlens.load("fr-en").model.data)
    assert (text.names, text.origins[0].swap) == (["tatoeba-fr-en", "phrasebook-fr-en"], False)
    assert text.unavailable[:2] == ("europarl-2010-11.tsv.gz", "diabla.en-fr.tsv.gz")
