"""Tiny random models, for tests that need no training."""

import torch

from seqlens.architecture import read_shape
from seqlens.model.config import TrainingData
from seqlens.model.trained import assemble
from seqlens.model.twins import LiveWeights
from seqlens.networks.building import new_network
from seqlens.search.translator import Translator
from seqlens.text.subwords import Vocabulary

CELLS = ("rnn", "gru", "lstm")
ATTENTIONS = ("none", "dot", "general", "additive")


def toy_network(seed=0, source_size=9, target_size=7, **architecture):
    torch.manual_seed(seed)
    network = new_network(read_shape({"width": 8, **architecture}), source_size, target_size)
    for parameter in network.parameters():  # so that no bias or gain is an invisible 0 or 1
        parameter.data += 0.3 * torch.randn_like(parameter)
    return network.eval().requires_grad_(False)


def toy_translator(seed=0, **architecture):
    """It reads a to d, and can write ▁, x, y and </s>."""
    source, target = Vocabulary.learn(["a b c d"], 1), Vocabulary.learn(["x y"], 1)
    network = toy_network(seed, len(source), len(target), **architecture)
    model = assemble(network.architecture, LiveWeights(network), source, target, TrainingData())
    return Translator(model, "toy")
