"""Switching heads off, against a network whose weights for those heads are zero."""

from dataclasses import replace
from random import Random

import pytest

from seqlens.analysis.ablation import Head, ablate, switchable_heads, without_heads
from seqlens.errors import SeqlensError
from seqlens.search.settings import SearchSettings, Steering
from tests.toys import toy_translator

ATTENTIONS = {
    "encoder": "encoder.layers.{}.attention",
    "decoder": "decoder.layers.{}.attention",
    "cross": "decoder.layers.{}.cross_attention",
}


def pruned(translator, heads):
    """Each head's four columns of its attention's output matrix are zero."""
    weights = {name: array.copy() for name, array in translator.model.weights.items()}
    for kind, layer, head in heads:
        weights[f"{ATTENTIONS[kind].format(layer)}.output.weight"][:, 4 * head : 4 * head + 4] = 0
    return replace(translator, model=replace(translator.model, weights=weights))


@pytest.mark.parametrize("seed", range(8))
def test_a_head_that_is_off_is_a_head_without_weights(seed):
    translator = toy_translator(seed, family="transformer", heads=2)
    heads = Random(seed).sample(switchable_heads(translator.model), 1 + seed)
    settings = SearchSettings(beam=1 + seed % 3, max_steps=5)
    steering = Steering(prefix=(4,), look_at=(1,)) if seed % 2 else None
    trace = translator.search("a b c", settings, steering)
    found, twin = ablate(translator, trace, heads), pruned(translator, heads)
    expected = twin.search("a b c", settings, steering).best
    assert found.after.best.ids == expected.ids
    assert found.after.best.token_logprobs == pytest.approx(expected.token_logprobs, abs=1e-4)
    forced = twin.search("a b c", settings, Steering(prefix=trace.best.ids[:-1]))
    if not steering and len(trace.best.ids) > 1:
        assert found.token_logprobs[:-1] == pytest.approx(
            forced.best.token_logprobs[: len(trace.best.ids) - 1], abs=1e-4
        )
    assert found.token_logprobs != pytest.approx(trace.best.token_logprobs, abs=1e-4)
    assert translator.search("a b c", settings, steering) == trace


def test_what_cannot_be_switched_off_is_refused():
    transformer, head = toy_translator(family="transformer", heads=2), Head.parse("cross-2-1")
    assert (head, head.code) == (("cross", 1, 0), "cross-2-1")
    with pytest.raises(SeqlensError, match="only in a Transformer"):
        without_heads(toy_translator(), [head])
    with pytest.raises(SeqlensError, match="no head cross-3-1"):
        without_heads(transformer, [Head("cross", 2, 0)])
    with pytest.raises(SeqlensError, match="one sentence at a time"):
        list(without_heads(transformer, [head]).translate_all(["a", "b"]))
