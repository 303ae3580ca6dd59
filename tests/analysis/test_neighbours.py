"""The neighbours of embeddings and of states, against one cosine and one sentence at a time."""

from dataclasses import replace

import numpy as np
import pytest

import seqlens
from seqlens.analysis.anatomy import activations_of
from seqlens.analysis.neighbours import embedding_table, map_coordinates, nearest_words
from seqlens.analysis.state_neighbours import nearest_states, state_bank
from seqlens.corpora.tasks import true_alignment
from seqlens.errors import SeqlensError
from seqlens.figures.network.meanings import states_data
from seqlens.model.config import TrainingData
from tests.toys import ATTENTIONS, toy_translator

EXAMPLES = ("a b c", "c b a", "d d a", "b", "a c", "d c b a", "b d")
SHAPES = [
    *({"attention": attention, "layers": 2} for attention in ATTENTIONS),
    {"cell": "gru", "bidirectional": False, "reverse_source": True},
    {"cell": "rnn", "reverse_source": True},
    {"family": "transformer", "heads": 2},
]


def cosine(a, b):
    return float(a @ b / np.sqrt((a @ a) * (b @ b)))


def toy_with(data, **shape):
    translator = toy_translator(**shape)
    return replace(translator, model=replace(translator.model, data=data))


def states_on(translator, text):
    """By each state's name: the position of each turn's token, with its vector."""
    trace, shape = translator.translate(text, 1), translator.model.architecture
    found, order = activations_of(translator.model, trace), list(range(len(trace.source_ids)))
    if shape.family == "transformer":
        sides = [(side, layer) for side in ("encoder", "decoder") for layer in range(2)]
        return trace, {f"{s}.{i}": list(enumerate(found[f"{s}.state"][i])) for s, i in sides}
    order = [*order[-2::-1], order[-1]] if shape.reverse_source else order
    states = {f"context.{i}": [(None, final)] for i, final in enumerate(found["encoder.final"])}
    for name in (name for name in found if name.endswith(".state")):
        places = order[::-1] if "leftward" in name else order if "ward" in name else range(999)
        states[name.removesuffix(".state")] = list(zip(places, found[name], strict=False))
    return trace, states


def test_the_nearest_words_are_whole_and_in_the_order_of_their_cosines(en_fr):
    model, table = en_fr.model, embedding_table(en_fr.model)
    monday, red = (model.source.pieces.index(piece) for piece in ("▁Monday", "▁red"))
    found = nearest_words(model, monday)
    assert {"Friday", "Sunday", "Tuesday"} <= {n.word for n in found}
    cosines = [cosine(table[monday], table[n.id]) for n in found]
    assert [n.cosine for n in found] == pytest.approx(sorted(cosines, reverse=True), abs=1e-5)
    many = [n.word.casefold() for n in nearest_words(model, red, 3000)]
    assert len(set(many)) == 3000
    assert not {"red", "re", "ve"} & set(many)
    with pytest.raises(SeqlensError, match="no token numbered -1"):
        nearest_words(model, -1)


def test_a_map_keeps_the_distances_of_directions_that_lie_in_a_plane():
    angles = np.array([0, 0.3, 1.1, 2.9, 4])
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    plane = np.linalg.qr(np.random.default_rng(0).normal(size=(9, 2)))[0]
    flat = map_coordinates(circle @ plane.T * np.arange(1, 6)[:, None])
    drawn, true = (np.linalg.norm(x[:, None] - x, axis=-1) for x in (flat, circle))
    assert drawn / drawn.max() == pytest.approx(true / true.max(), abs=1e-6)
    assert map_coordinates(np.zeros((3, 4))).tolist() == [[0, 0]] * 3


@pytest.mark.parametrize("shape", SHAPES)
def test_the_nearest_states_equal_a_search_through_each_sentence_alone(shape):
    translator = toy_with(TrainingData(examples=EXAMPLES), **shape)
    trace, own = states_on(translator, EXAMPLES[0])
    others = {t.source_tokens: s for t, s in (states_on(translator, x) for x in EXAMPLES[1:])}
    found = nearest_states(state_bank(translator), translator.model, trace, count=3)
    assert found.keys() == own.keys()
    for name, turns in own.items():
        for (_, state), near in zip(turns, found[name], strict=True):
            cosines = {
                source: {place: cosine(state, other) for place, other in states[name]}
                for source, states in others.items()
            }
            best = sorted((max(each.values()) for each in cosines.values()), reverse=True)[:3]
            named = [cosines[o.source or o.tokens][o.position] for o in near.occurrences]
            assert [o.cosine for o in near.occurrences] == pytest.approx(best, abs=2e-3)
            assert named == pytest.approx(best, abs=2e-3)


def test_a_state_at_car_is_near_cars_in_the_phrasebook():
    translator = seqlens.load("study/always")
    bank, trace = state_bank(translator, 200), translator.translate("She bought a red car.", 1)
    data = states_data(bank, nearest_states(bank, translator.model, trace))
    assert data["origin"] == "From 200 sentences of seqlens's phrasebook, which are model-written."
    row = data["states"]["encoder.0.rightward"][4]["rows"][0]
    assert (row["before"], row["word"], row["after"]) == ("My dad drives a German ", "car", ".")


def test_a_task_gives_its_own_sentences_and_a_model_with_none_says_so():
    task = toy_with(TrainingData(corpus="reversal"))
    pairs = state_bank(task, 20).pairs
    assert pairs
    for source, target in (["".join(side.tokens[:-1]) for side in pair] for pair in pairs):
        assert true_alignment("reversal", source.replace("▁", " ")).target.split() == [
            *target.replace("▁", "")
        ]
    bare = toy_translator()
    bank = state_bank(bare)
    data = states_data(bank, nearest_states(bank, bare.model, bare.translate("a", 1)))
    assert data["origin"].startswith("No sentences are at hand")
