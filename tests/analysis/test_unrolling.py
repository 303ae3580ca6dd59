"""The drawn states, gates and gradients against the model's own passes."""

import pytest
import torch

from seqlens.analysis.anatomy import dissect
from seqlens.analysis.probes import forcing_steps
from seqlens.analysis.unrolling import unroll
from seqlens.figures.network.recurrent_drawing import recurrent_data
from seqlens.search.settings import SearchSettings, Steering
from tests.toys import ATTENTIONS, CELLS, toy_translator

SHAPES = [
    {"layers": 2},
    {"bidirectional": False},
    {"bidirectional": False, "reverse_source": True},
]


def close(actual, expected):
    torch.testing.assert_close(
        torch.tensor(actual), torch.as_tensor(expected), atol=2e-5, rtol=1e-4
    )


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("attention", ATTENTIONS)
@pytest.mark.parametrize("cell", CELLS)
def test_every_state_is_the_models_own(cell, attention, shape):
    translator = toy_translator(cell=cell, attention=attention, **shape)
    steering = Steering(prefix=(4, 5), look_at=() if attention == "none" else (1,))
    trace = translator.search("a b c", SearchSettings(beam=1, max_steps=4), steering)
    net, own = unroll(translator.model, trace), dissect(translator.model, trace)
    order = list(range(len(trace.source_ids)))
    order = [*order[-2::-1], order[-1]] if shape.get("reverse_source") else order
    drawn = [sum((row[i].state for row in net.encoder[-1]), ()) for i in range(len(order))]
    close(drawn, [own.values[i] for i in order])
    close(net.contexts[-1], own.initial_state)
    close([-step.loss for step in net.steps], trace.best.token_logprobs)
    if attention != "none":
        close(
            [s.weights for s in net.steps],
            [[row[i] for i in order] for row in trace.best.attention],
        )
        close([step.context for step in net.steps], [step.context for step in own.steps])
    states = [net.contexts[-1], *(step.cells[-1].state for step in net.steps)]
    queries = states[:-1] if attention == "additive" else states[1:]
    close(queries, [step.query for step in own.steps])


@pytest.mark.parametrize("cell", ["gru", "lstm"])
def test_the_gates_give_torchs_own_next_state(cell):
    translator = toy_translator(cell=cell, bidirectional=False)
    net = unroll(translator.model, translator.translate("a b", 1, max_steps=2))
    rnn = translator.model.twin.encoder.layers[0].rightward.rnn
    before, step = net.encoder[0][0][:2]
    gate = {name: torch.tensor(vector) for name, vector in step.gates.items()}
    states, last = rnn(torch.tensor([net.embeddings[:2]]))
    if cell == "gru":
        expected = torch.lerp(gate["candidate"], states[0, 0], gate["update"])
    else:
        memory = (
            gate["forget"] * torch.tensor(before.gates["memory"])
            + gate["input"] * gate["candidate"]
        )
        close(memory.tolist(), last[1][0, 0])
        expected = gate["output"] * memory.tanh()
    close(expected.tolist(), states[0, 1])


def test_gradients_equal_finite_differences():
    translator = toy_translator(cell="rnn", attention="none", bidirectional=False)
    trace = translator.score("a b", "x y")
    net, network = unroll(translator.model, trace), translator.model.twin.double()
    rnn, inputs = network.encoder.layers[0].rightward.rnn, torch.tensor([net.embeddings]).double()
    fed = torch.tensor([[translator.model.target.start_id, *trace.best.ids[:-1]]])

    def loss(first_state, t):
        context = rnn(inputs[:, 1:], first_state[None, None])[1][0]
        features = network.decoder(fed, network.decoder.start([context]), None)
        return -network.decoder.logits(features)[0, t].log_softmax(-1)[trace.best.ids[t]]

    state = torch.tensor(net.encoder[0][0][0].state).double()
    for t in (0, 2):
        slopes = [
            (loss(state + d, t) - loss(state - d, t)) / 2e-6 for d in 1e-6 * torch.eye(8).double()
        ]
        assert net.encoder[0][0][0].gradients[t] == pytest.approx(
            torch.stack(slopes).norm().item(), rel=1e-3
        )
    assert net.steps[2].cells[0].gradients[1] == 0  # a later step cannot change an earlier word


def test_a_reference_is_fed_as_in_training(en_fr):
    source, reference = "The dog sleeps.", "Mon petit chat dort bien."
    net = unroll(en_fr.model, en_fr.score(source, reference))
    steps = forcing_steps(en_fr, source, reference, 1)
    assert [step.fed for step in net.steps[1:]] == [step.fed for step in steps[1:]]
    close([step.loss for step in net.steps], [step.loss for step in steps])


@pytest.mark.parametrize("attention", ATTENTIONS)
def test_the_parts_parameters_add_up_and_bahdanau_looks_first(attention):
    translator = toy_translator(attention=attention, layers=2)
    model = translator.model
    data = recurrent_data(model, unroll(model, translator.translate("a", 1, max_steps=2)))
    counts = [
        part["parameters"] * (1 + name.startswith("encoder"))
        for name, part in data["parts"].items()
    ]
    assert sum(counts) == model.parameter_count
    phases = [moment.phase for moment in data["moments"]]
    assert phases[phases.index("context") + 1] == ("score" if attention == "additive" else "cell")
