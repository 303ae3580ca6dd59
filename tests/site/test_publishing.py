"""A user's model goes to the site without its training text."""

from dataclasses import replace

import pytest
from sentencepiece.sentencepiece_model_pb2 import ModelProto, TrainerSpec

import seqlens
from seqlens.errors import SeqlensError
from seqlens.model.folders import save_model
from seqlens.site.publishing import site_models
from seqlens.storage import shipped_folder
from seqlens.text.subwords import Vocabulary
from seqlens.text.tidying import Tidying
from seqlens.text.word_counts import WordCounts
from tests.toys import toy_translator

SECRET = "Quorvath"


def edited(vocabulary, edit):
    proto = ModelProto.FromString(vocabulary.proto)
    edit(proto)
    return Vocabulary(proto.SerializeToString())


def remember(proto):
    proto.trainer_spec.input.append(f"/home/{SECRET}/diary.txt")
    proto.trainer_spec.model_prefix = proto.normalizer_spec.normalization_rule_tsv = SECRET


@pytest.fixture
def private(tmp_path):
    """A model's folder, with a name from its corpus in every place that can hold one."""
    sources = [f"{SECRET} is it a?", f"A b met {SECRET} Zed {SECRET} Tom c.", "A c d."] * 20
    model = toy_translator().model
    data = model.data.replace(corpus=f"{SECRET}.tsv", parent=SECRET, examples=tuple(sources[:2]))
    model = replace(
        model,
        source=edited(model.source, remember),
        data=data,
        counts=WordCounts.learn(sources),
        tidying=Tidying.learn([(source, "X y.") for source in sources]),
    )
    folder = tmp_path / SECRET / "mine"
    save_model(model, folder)
    (folder / "recipe.json").write_text(SECRET)
    return folder


def telling_files(folder):
    return {path.name for path in folder.iterdir() if b"quorvath" in path.read_bytes().lower()}


def test_a_model_travels_without_its_text_and_translates_as_before(private, tmp_path):
    holders = {"config.json", "counts.json", "tidying.json", "source.model", "recipe.json"}
    assert telling_files(private) == holders
    bare = site_models([str(private)], tmp_path / "staging")["mine"]
    assert not telling_files(bare)
    for text in ("a b c", "D a, c."):
        before, after = (seqlens.load(folder).translate(text) for folder in (private, bare))
        assert (after.source, after.hypotheses) == (before.source, before.hypotheses)


def test_a_run_keeps_its_name_and_shipped_models_go_as_they_are(finished, tmp_path):
    folders = site_models(["mine", "study/gru", "mine"], tmp_path)
    assert folders["study/gru"] == shipped_folder() / "study/gru"
    names = {path.name for path in folders["mine"].iterdir()}
    assert names == {
        "config.json",
        "model.safetensors",
        "source.model",
        "target.model",
        "tidying.json",
    }
    assert "mine" not in site_models([], tmp_path)


def test_models_that_a_browser_cannot_run_are_refused_before_they_load(private, tmp_path):
    for name in ("hf:t5-small", f"py:{tmp_path / 'model.py'}:translator"):
        with pytest.raises(SeqlensError, match="only models that seqlens trained"):
            site_models([name], tmp_path)
    with pytest.raises(SeqlensError, match="named en-fr already"):
        site_models([str(private.rename(private.with_name("en-fr")))], tmp_path)
    model = toy_translator().model
    other = edited(
        model.source, lambda p: setattr(p.trainer_spec, "model_type", TrainerSpec.UNIGRAM)
    )
    save_model(replace(model, source=other), tmp_path / "unigram")
    with pytest.raises(SeqlensError, match="vocabulary of another kind"):
        site_models([str(tmp_path / "unigram")], tmp_path / "staging")
