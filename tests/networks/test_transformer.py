"""The Transformer against a hand calculation, torch's own layers and brute force."""

import math

import pytest
import torch
from torch import nn

from seqlens.analysis.anatomy import activations_of
from seqlens.networks.tokens import pad, shift_right
from seqlens.networks.transformer.layers import add_positions
from seqlens.search.exhaustive_search import exhaustive_search
from seqlens.search.settings import SearchSettings, Steering
from seqlens.text.subwords import EOS, PAD
from tests.toys import toy_network, toy_translator

TRANSFORMER = {"family": "transformer", "heads": 2, "feed_forward": 12}
SOURCE, TARGET = pad([[4, 5, 6, 7, EOS], [8, EOS]]), pad([[5, 4, EOS], [6, 6, 4, 5, EOS]])


def test_positions_by_hand():
    added = add_positions(torch.zeros(1, 2, 4), first=2)[0, 1]
    assert added.tolist() == pytest.approx(
        [math.sin(3), math.cos(3), math.sin(0.03), math.cos(0.03)]
    )


def copy_attention(ours, theirs):
    parts = ours.query, ours.key, ours.value
    theirs.in_proj_weight.data = torch.cat([part.weight for part in parts])
    theirs.in_proj_bias.data = torch.cat([part.bias for part in parts])
    theirs.out_proj.load_state_dict(ours.output.state_dict())


def as_torch(ours, kind):
    theirs = kind(8, 2, 12, dropout=0, batch_first=True, norm_first=True)
    theirs.linear1, theirs.linear2 = ours.feed_forward.expand, ours.feed_forward.contract
    theirs.norm1, theirs.norm2 = ours.norm, ours.feed_forward.norm
    copy_attention(ours.attention, theirs.self_attn)
    if kind is nn.TransformerDecoderLayer:
        theirs.norm2, theirs.norm3 = ours.cross_norm, ours.feed_forward.norm
        copy_attention(ours.cross_attention, theirs.multihead_attn)
    return theirs


def test_it_equals_torchs_own_layers():
    network, inputs, padding = toy_network(**TRANSFORMER), shift_right(TARGET), SOURCE == PAD
    memory = add_positions(network.embed(SOURCE))
    for layer in network.encoder.layers:
        memory = as_torch(layer, nn.TransformerEncoderLayer)(memory, src_key_padding_mask=padding)
    memory, states = network.encoder.norm(memory), add_positions(network.decoder.embedding(inputs))
    masks = {"tgt_mask": torch.ones(5, 5).triu(1).bool(), "memory_key_padding_mask": padding}
    for layer in network.decoder.layers:
        states = as_torch(layer, nn.TransformerDecoderLayer)(states, memory, **masks)
    torch.testing.assert_close(network.features(SOURCE, inputs), states, atol=1e-4, rtol=0)


def test_unforced_inputs_are_its_own_predictions():
    network, forced = (
        toy_network(**TRANSFORMER),
        torch.tensor([[1, 0, 1, 0, 0], [1, 1, 0, 0, 1]]) > 0,
    )
    inputs, features = network.feed(SOURCE, TARGET, forced)
    predicted = shift_right(network.logits(features)[..., EOS:].argmax(-1) + EOS)
    assert inputs.equal(torch.where(forced, shift_right(TARGET), predicted))


def test_a_wide_beam_over_a_padded_batch_finds_what_brute_force_does():
    translator = toy_translator(**TRANSFORMER)
    settings = SearchSettings(beam=100, max_steps=4, length_norm="none")
    for trace in translator.translate_all(["a b c d", "b"], settings):
        model = translator.model
        best = exhaustive_search(model.network, model.target, trace.source_ids, settings)[0]
        assert (trace.best.ids, trace.best.logprob) == (best.ids, pytest.approx(best.logprob, 1e-4))


def test_moved_attention_holds_for_its_step_alone_and_is_replayed():
    translator = toy_translator(**TRANSFORMER)
    steering = Steering(prefix=(4, 5, 4), moved=((1, (2,)),))
    trace = translator.search("a b c", SearchSettings(beam=2, max_steps=5), steering)
    assert [row[2] == 1 for row in trace.best.attention[:3]] == [False, True, False]
    logprobs = activations_of(translator.model, trace)["logprobs"][0]
    chosen = logprobs[range(len(logprobs)), list(trace.best.ids)].tolist()
    assert trace.best.token_logprobs == pytest.approx(chosen, abs=1e-4)
