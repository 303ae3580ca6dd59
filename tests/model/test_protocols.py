"""A model of another family goes through the one search and the same figures."""

import json
from itertools import product

import numpy as np
import pytest

import seqlens
from seqlens.analysis.anatomy import dissect
from seqlens.analysis.diagnosis import diagnose
from seqlens.architecture import RecurrentArchitecture
from seqlens.errors import DamagedError, SeqlensError
from seqlens.figures.attention.alignment import attention_grid
from seqlens.figures.attention.heatmap import heatmap_data
from seqlens.figures.beam.player import player_data
from seqlens.model.folders import save_model
from seqlens.model.loaders import LOADERS
from seqlens.search.exhaustive_search import exhaustive_search
from seqlens.search.settings import SearchSettings, Steering
from tests.toy_family import Reverser, Words, chances, load_reverser, looked_at, save_reverser
from tests.toys import toy_translator


@pytest.fixture
def folder(tmp_path):
    return save_reverser(tmp_path)


@pytest.fixture
def reverser(folder, monkeypatch):
    monkeypatch.setitem(LOADERS, "reverser", load_reverser)
    return seqlens.load(folder)


def by_hand(source, ids):
    fed = (Words.start_id, *ids)
    steps = (chances(source, fed[: t + 1], looked_at(source, t))[i] for t, i in enumerate(ids))
    return sum(map(np.log, steps))


def test_the_searches_agree_with_brute_force(reverser):
    settings = SearchSettings(beam=100, max_steps=4, length_norm="none")
    trace = reverser.search("a c b", settings)
    outputs = [(*words, 1) for n in range(4) for words in product((0, 3, 4), repeat=n)]
    wanted = {ids: pytest.approx(by_hand(trace.source_ids, ids)) for ids in outputs}
    everything = exhaustive_search(Reverser(), Words(), trace.source_ids, settings)
    for found in (trace.hypotheses, everything):
        assert {hypothesis.ids: hypothesis.logprob for hypothesis in found} == wanted
    assert reverser.score("a c b", "b c a").best.logprob == wanted[3, 4, 0, 1]


def test_a_batch_whose_sentences_end_apart_equals_one_by_one(reverser):
    sources = ["a b c a b", "c", "b b a"]
    alone = [reverser.translate(source, beam=3) for source in sources]
    together = reverser.translate_all(sources, SearchSettings(beam=3), record=True)
    assert list(together) == alone
    assert [reverser.translate(s, beam=1).text for s in sources] == ["b a c b a", "c", "a b b"]


def test_the_heatmap_and_the_player_draw_it(reverser):
    trace = reverser.translate("a b c", beam=2)
    heatmap = heatmap_data(attention_grid(trace))
    assert heatmap["rows"] == ["c", "b", "a", "</s>"]
    assert np.argmax(heatmap["values"], 1).tolist() == [2, 1, 0, 3]
    tree = player_data(trace)["tree"]
    path = zip(tree["columns"], tree["winner"], strict=False)
    assert [tree["words"][c["nodes"][rank][0]][0] for c, rank in path] == ["c", "b", "a", "</s>"]
    assert "<pad>" not in json.dumps(tree)


def test_what_ifs_unknown_words_and_the_diagnosis_use_its_own_ids(reverser):
    assert reverser.translate("a b", beam=1, prefix="a").text == "a a"
    assert reverser.search("a b", SearchSettings(beam=1), Steering(look_at=(0,))).text == "a a"
    assert reverser.translate("a zebra").unfamiliar == (1,)
    with pytest.raises(SeqlensError, match="cannot write"):
        reverser.search("a", SearchSettings(), Steering(prefix=(Words.pad_id,)))
    trace = reverser.translate("a b c", beam=2)
    verdicts = [diagnose(reverser, trace, text).verdict for text in ("c b a", "a a a")]
    assert verdicts == ["winner", "model error"]
    with pytest.raises(SeqlensError, match="needs a recurrent model, not a reverser"):
        dissect(reverser.model, trace)


def test_an_unknown_family_is_named(folder):
    with pytest.raises(DamagedError, match="holds a reverser model"):
        seqlens.load(folder)


def test_a_recurrent_model_may_name_its_family_and_its_fingerprint_ignores_prose(
    tmp_path, monkeypatch
):
    model = toy_translator().model
    save_model(model, tmp_path)
    config, before = json.loads((tmp_path / "config.json").read_text()), model.fingerprint
    config["architecture"]["family"] = "recurrent"
    (tmp_path / "config.json").write_text(json.dumps(config))
    monkeypatch.setattr(RecurrentArchitecture, "describe", lambda _: "other words")
    assert seqlens.load(tmp_path).model.fingerprint == before
    assert toy_translator(reverse_source=True).model.fingerprint != before
