"""python -m benchmarks.tricks [WORD]: each speed trick, in turn with the plain code it replaces.

A trick stays only while it saves a tenth. The times are the processor's, on one thread.
"""

import statistics
import sys
import time
from functools import partial
from unittest.mock import patch

import torch
from torch.nn import functional

import seqlens
from seqlens.architecture import read_shape
from seqlens.evaluation.testsets import sample_set
from seqlens.networks.building import new_network
from seqlens.threads import keep_numpy_to_one_thread, set_torch_threads
from seqlens.training.batches import Batch
from seqlens.training.objective import Objective

PAIRS = 7
MANY = ([example.source for example in sample_set(("en", "fr")).examples] * 4)[:160]
ONE = ["My sister bought a small red car in Paris yesterday."]


def decoding(sources):
    translator = seqlens.load("en-fr")
    return lambda: list(translator.translate_all(sources))


def training(**shape):
    network = new_network(read_shape({"width": 256, **shape}), 4000, 4000, dropout=0.3)
    batch = Batch(*torch.randint(4, 4000, (2, 100, 15)))
    return lambda: Objective(network, 0.1)(batch, batch.target > 0)[0].backward()


def module_step(layer, inputs, state):
    _, last = layer.rnn(inputs[:, None], tuple(part[None] for part in state))
    return tuple(part[0] for part in last)


def plain_loss(vectors, weight, bias, target, smoothing):
    logits = functional.linear(vectors, weight, bias)
    return [functional.cross_entropy(logits, target, reduction="sum", label_smoothing=smoothing)]


# The work that gains, the name of the trick in the package, and what would stand in its place.
TRICKS = {
    "a matrix in slices": (
        partial(decoding, ONE),
        "equations.basics.SLICE",
        sys.maxsize,
    ),
    "a shortlist for the top k": (
        partial(decoding, MANY),
        "model.protocols._BLOCK",
        sys.maxsize,
    ),
    "the softmax in place": (
        partial(decoding, MANY),
        "networks.trainable.Trainable.logprobs",
        lambda network, features: network.logits(features).log_softmax(-1),
    ),
    "the bare cell function": (
        partial(training, attention="additive"),
        "networks.recurrent.cells.Recurrent.step",
        module_step,
    ),
    "16-bit dropout": (
        partial(training, family="transformer"),
        "networks.layers.Dropout.forward",
        lambda layer, inputs: functional.dropout(inputs, layer.rate, layer.training),
    ),
    "the fused output loss": (
        training,
        "training.objective.output_loss",
        plain_loss,
    ),
}


def seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def saving(work, trick, plain):
    """The median share of the plain code's time that the trick saves."""
    savings = []
    for _ in range(1 + PAIRS):  # the first pair warms up
        with patch(f"seqlens.{trick}", plain):
            without = seconds(work)
        savings.append(1 - seconds(work) / without)
    return statistics.median(savings[1:])


if __name__ == "__main__":
    keep_numpy_to_one_thread()
    set_torch_threads(1)
    for name, (prepare, *patched) in TRICKS.items():
        if " ".join(sys.argv[1:]) in name:
            print(f"{name}: saves {saving(prepare(), *patched):.0%}", flush=True)
