"""The queries, keys and values of a transformers network, which it does not return itself."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import torch
from torch import Tensor, nn

from seqlens.equations.basics import Array
from seqlens.model.protocols import Kind

Projections = dict[nn.Module, Tensor]

# Threads share a network and its hooks, so each has a record of its own.
_record: ContextVar[Projections | None] = ContextVar("projections", default=None)


def attention_layers(network: Any) -> dict[Kind, list[Any]]:
    encoder, decoder = network.get_encoder(), network.get_decoder()
    if hasattr(encoder, "block"):  # T5
        return {
            "cross": [block.layer[1].EncDecAttention for block in decoder.block],
            "encoder": [block.layer[0].SelfAttention for block in encoder.block],
            "decoder": [block.layer[0].SelfAttention for block in decoder.block],
        }
    return {
        "cross": [layer.encoder_attn for layer in decoder.layers],
        "encoder": [layer.self_attn for layer in encoder.layers],
        "decoder": [layer.self_attn for layer in decoder.layers],
    }


def install_hooks(network: Any) -> None:
    for layers in attention_layers(network).values():
        for projection in (part for layer in layers for part in _projections(layer)):
            projection.register_forward_hook(_keep)


@contextmanager
def recording() -> Iterator[Projections]:
    record: Projections = {}
    before = _record.set(record)
    try:
        yield record
    finally:
        _record.reset(before)


def heads_of(
    layers: Sequence[Any], weights: Sequence[Tensor], record: Projections, hidden: Tensor
) -> dict[str, Array]:
    """The activations of a stack's heads, by name. `weights` are the library's own."""
    _, count, queries, keys = weights[0].shape
    # T5's first layer holds a bias by distance, which all of the stack's layers add.
    has_bias = getattr(layers[0], "has_relative_attention_bias", False)
    bias = layers[0].compute_bias(queries, keys) if has_bias else 0
    found = []
    for layer, own in zip(layers, weights, strict=True):
        q, k, v = (
            record[p].unflatten(-1, (count, -1)).transpose(1, 2) for p in _projections(layer)
        )
        scores = (q @ k.mT * layer.scaling + bias).masked_fill(hidden, -torch.inf)
        found.append((q, k, v, scores, own))
    names = "queries", "keys", "values", "scores", "weights"
    parts = (torch.cat(part).numpy() for part in zip(*found, strict=True))
    return dict(zip(names, parts, strict=True))


def _projections(layer: Any) -> list[nn.Module]:
    return [getattr(layer, name if hasattr(layer, name) else f"{name}_proj") for name in "qkv"]


def _keep(module: nn.Module, _inputs: Any, output: Tensor) -> None:
    if (record := _record.get()) is not None:
        record[module] = output
