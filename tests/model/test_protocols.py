"""A model of another family goes through the one search and the same figures."""

import json
from dataclasses import dataclass
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
import torch

import seqlens
from seqlens.analysis.anatomy import dissect
from seqlens.analysis.diagnosis import diagnose
from seqlens.errors import DamagedError, SeqlensError
from seqlens.figures.attention.alignment import attention_grid
from seqlens.figures.attention.heatmap import attention_heatmap
from seqlens.figures.beam.player import player_data
from seqlens.model.checkpoint import read_training_data
from seqlens.model.folders import save_model
from seqlens.model.loaders import LOADERS
from seqlens.model.protocols import Prediction, step_through
from seqlens.model.recurrent.architecture import Architecture
from seqlens.search.exhaustive_search import exhaustive_search
from seqlens.search.settings import SearchSettings, Steering
from seqlens.text.subwords import Encoding
from tests.toys import toy_translator


class Words:
    """As in T5, the end is id 1 and decoding starts from padding. Ids 0 and 3 are plain words."""

    pieces = ("▁a", "</s>", "<pad>", "▁b", "▁c", "<unk>")
    end_id, pad_id, start_id, unknown_id = 1, 2, 2, 5
    banned_ids = (2, 5)

    def encode(self, sentence):
        tokens = [*(f"▁{word}" for word in sentence.split()), "</s>"]
        ids = (self.pieces.index(t) if t in self.pieces else self.unknown_id for t in tokens)
        return Encoding(tuple(ids), tuple(tokens))

    def decode(self, ids):
        return " ".join(self.pieces[i][1:] for i in ids if i != self.end_id)


@dataclass
class Written:
    """No tensor at all: for each hypothesis, its source and what it was fed."""

    rows: list

    def select(self, rows, sentences=None):
        return Written([self.rows[row] for row in rows.tolist()])


def looked_at(source, step):
    """The words from the last to the first, and then the end."""
    return len(source) - 2 - step if step < len(source) - 1 else len(source) - 1


def chances(source, fed, position):
    """Mostly the token looked at. Padding would win if it were allowed."""
    weights = np.random.default_rng([*source, *fed]).uniform(0.1, 1, 6)
    weights[[source[position], Words.pad_id]] = 8, 9
    return weights / weights.sum()


class Reverser:
    device, has_attention = torch.device("cpu"), True
    teacher_force = step_through

    def begin(self, sources):
        return Written([(tuple(source), ()) for source in sources])

    def step(self, tokens, state, look_at=()):
        fed = tokens.flatten().tolist()
        rows = [(source, (*old, new)) for (source, old), new in zip(state.rows, fed, strict=True)]
        places = [look_at[0] if look_at else looked_at(s, len(f) - 1) for s, f in rows]
        logprobs = np.log([chances(*row, at) for row, at in zip(rows, places, strict=True)])
        attention = torch.eye(max(len(source) for source, _ in rows))[places]
        shape = (*tokens.shape, -1)
        return Prediction(torch.tensor(logprobs).view(shape), Written(rows), attention.view(shape))


def load_reverser(folder, weights):
    parts = {"network": Reverser(), "source": Words(), "target": Words(), "tidying": None}
    parts["parameter_count"] = 0
    return SimpleNamespace(**parts, data=read_training_data(folder), describe=lambda: "a reverser")


@pytest.fixture
def folder(tmp_path):
    config = {"format_version": 1, "architecture": {"family": "reverser"}, "data": {}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    return tmp_path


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
    figure = attention_heatmap(attention_grid(trace))
    assert list(figure.layout.yaxis.ticktext) == ["c", "b", "a", "&lt;/s&gt;"]
    assert np.argmax(figure.data[0].z, 1).tolist() == [2, 1, 0, 3]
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
    monkeypatch.setattr(Architecture, "describe", lambda _: "other words")
    assert seqlens.load(tmp_path).model.fingerprint == before
    assert toy_translator(reverse_source=True).model.fingerprint != before
