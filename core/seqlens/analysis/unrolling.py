"""A recurrent network unrolled over one sentence: every state, gate and gradient."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from seqlens.analysis.anatomy import NextToken, Vector
from seqlens.analysis.gates import open_step
from seqlens.model.protocols import TranslationModel, proposals
from seqlens.model.recurrent.attention import AttentionOutput, Memory
from seqlens.model.recurrent.cells import LayerState, Recurrent
from seqlens.model.recurrent.encoder import EncoderLayer
from seqlens.model.recurrent.stepping import even_attention
from seqlens.model.trained import as_recurrent
from seqlens.search.trace import Trace
from seqlens.text.byte_pieces import token_after
from seqlens.text.subwords import Encoding

_CANDIDATES = 5


class CellStep(NamedTuple):
    """One cell of the unrolled network."""

    state: Vector
    gates: dict[str, Vector]
    gradients: Vector  # for each output t, ‖∂Lₜ/∂state‖; an LSTM's state includes its memory


class DecoderStep(NamedTuple):
    """One step. Without attention, `scores`, `weights` and `context` are empty."""

    fed: str
    embedding: Vector
    cells: list[CellStep]  # bottom layer first
    scores: Vector
    weights: Vector
    context: Vector
    readout: Vector
    candidates: list[NextToken]  # likeliest first
    wanted: str
    loss: float  # Lₜ = −log p(wanted)


@dataclass(frozen=True)
class Unrolled:
    """The whole computation. Source positions are in the order that the encoder reads them."""

    source: tuple[str, ...]
    embeddings: list[Vector]
    encoder: list[list[list[CellStep]]]  # by layer, direction (rightward first) and position
    contexts: list[Vector]  # of each layer: the decoder's first state
    keys: list[Vector]
    steps: list[DecoderStep]
    attended_gradients: list[Vector]  # by position, then output: what arrives through attention
    is_forced: bool  # the decoder was fed the wanted tokens, and not its own


def unroll(
    model: TranslationModel, trace: Trace, reference: Encoding | None = None, *, forced: bool = True
) -> Unrolled:
    """The network on the best hypothesis of `trace`, or else against a reference.

    With `forced` off, the decoder is fed its own likeliest tokens, for as long as the reference is.
    """
    wanted = reference or Encoding(trace.best.ids, trace.best.tokens)
    looks = {} if reference else trace.steering.looks
    with torch.enable_grad():
        return _Pass(model, trace, wanted).run(forced, looks)


class _Cell(NamedTuple):
    state: LayerState
    gates: dict[str, Tensor]


class _Step(NamedTuple):
    fed: int
    embedding: Tensor
    cells: list[_Cell]
    attended: AttentionOutput | None
    readout: Tensor
    logprobs: Tensor


class _Pass:
    """Each output has a row of the batch to itself, so that one backward pass serves them all."""

    def __init__(self, model: TranslationModel, trace: Trace, wanted: Encoding) -> None:
        self.network, self.target, self.wanted = as_recurrent(model).network, model.target, wanted
        self.order = list(range(len(trace.source_ids)))
        if self.network.architecture.reverse_source:
            self.order = [*self.order[-2::-1], self.order[-1]]  # </s> stays last
        self.source = tuple(trace.source_tokens[i] for i in self.order)
        embedded = self.network.encoder.embedding(torch.tensor([trace.source_ids]))[:, self.order]
        self.embedded = embedded.detach().repeat(len(wanted.ids), 1, 1).requires_grad_()

    def run(self, forced: bool, looks: dict[int, tuple[int, ...]]) -> Unrolled:
        encoder, contexts, values = self._encode()
        attention = self.network.decoder.attention
        padding = torch.zeros(1, 1, len(self.source), dtype=torch.bool)
        memory = Memory(values, attention.keys(values) if attention else values, padding)
        moved = {t: [self.order.index(i) for i in at] for t, at in looks.items()}
        steps = self._decode(contexts, memory, forced, moved)
        losses = [-step.logprobs[i] for step, i in zip(steps, self.wanted.ids, strict=True)]
        cells = [cell for layer in encoder for row in layer for cell in row]
        cells += [cell for step in steps for cell in step.cells]
        states = [part for cell in cells for part in cell.state]
        # Not `backward`, which would write to weights that other threads share.
        found = torch.autograd.grad(
            torch.stack(losses).sum(), [values, *states], materialize_grads=True
        )
        self.gradients = dict(zip(map(id, states), found[1:], strict=True))
        return Unrolled(
            self.source,
            embeddings=[_vector(row) for row in self.embedded.unbind(1)],
            encoder=[[[self._read(cell) for cell in row] for row in layer] for layer in encoder],
            contexts=[_vector(context) for context in contexts],
            keys=[_vector(row) for row in memory.keys.unbind(1)],
            steps=[self._describe(t, step, losses[t].item()) for t, step in enumerate(steps)],
            attended_gradients=[tuple(row) for row in found[0].double().norm(dim=-1).T.tolist()],
            is_forced=forced,
        )

    def _encode(self) -> tuple[list[list[list[_Cell]]], list[Tensor], Tensor]:
        inputs, layers, contexts = self.embedded, [], []
        for layer in self.network.encoder.layers:
            assert isinstance(layer, EncoderLayer)
            columns = inputs.unbind(1)
            rows = [_sweep(layer.rightward, columns)]
            finals = [rows[0][-1]]
            if layer.leftward:
                rows.append(_sweep(layer.leftward, columns[::-1])[::-1])
                finals.append(rows[1][0])
            contexts.append(torch.cat([cell.state[0] for cell in finals], -1))
            inputs = torch.cat([torch.stack([c.state[0] for c in row], 1) for row in rows], -1)
            layers.append(rows)
        return layers, contexts, inputs

    def _decode(
        self, contexts: list[Tensor], memory: Memory, forced: bool, moved: dict[int, list[int]]
    ) -> list[_Step]:
        states, fed, steps = list(self.network.decoder.start(contexts)), self.target.start_id, []
        for t, wanted in enumerate(self.wanted.ids):
            step = self._step(t, fed, states, memory, even_attention(moved.get(t, ()), memory))
            states = [cell.state for cell in step.cells]
            fed = wanted if forced else self._likeliest(step.logprobs, t)[0].id
            steps.append(step)
        return steps

    def _step(
        self, t: int, fed: int, states: list[LayerState], memory: Memory, imposed: Tensor | None
    ) -> _Step:
        decoder, attended, cells = self.network.decoder, None, []
        x = embedding = decoder.embedding(torch.full((len(self.wanted.ids),), fed))
        if decoder.attention and decoder.attends_first:
            attended = decoder.attention(states[-1][0][:, None], memory, imposed)
            x = torch.cat([x, attended.context[:, 0]], -1)
        for layer, state in zip(decoder.layers, states, strict=True):
            assert isinstance(layer, Recurrent)
            cells.append(_advance(layer, x, state))
            x = cells[-1].state[0]
        if decoder.attention and not decoder.attends_first:
            attended = decoder.attention(x[:, None], memory, imposed)
        features = (torch.cat([attended.context[:, 0], x], -1) if attended else x)[t : t + 1]
        readout = decoder.readout(features)
        logits = readout[0] @ decoder.embedding.weight.T + decoder.output_bias
        return _Step(fed, embedding, cells, attended, readout, logits.log_softmax(-1))

    def _likeliest(self, logprobs: Tensor, t: int) -> list[NextToken]:
        best, ids = proposals(logprobs.detach().clone(), _CANDIDATES, self.target.banned_ids)
        found = zip(ids.tolist(), best.exp().tolist(), strict=True)
        pieces = self.target.pieces
        before = [pieces[i] for i in self.wanted.ids[:t]]
        return [NextToken(i, token_after(before, pieces[i]), chance) for i, chance in found]

    def _read(self, cell: _Cell) -> CellStep:
        gradient = torch.cat([self.gradients[id(part)] for part in cell.state], -1)
        gates = {name: _vector(gate) for name, gate in cell.gates.items()}
        return CellStep(
            _vector(cell.state[0]), gates, tuple(gradient.double().norm(dim=-1).tolist())
        )

    def _describe(self, t: int, step: _Step, loss: float) -> DecoderStep:
        scores, weights, context = map(_vector, step.attended[1:]) if step.attended else [()] * 3
        return DecoderStep(
            fed=self.wanted.tokens[t - 1]
            if t and step.fed == self.wanted.ids[t - 1]
            else self.target.pieces[step.fed],
            embedding=_vector(step.embedding),
            cells=[self._read(cell) for cell in step.cells],
            scores=scores,
            weights=weights,
            context=context,
            readout=_vector(step.readout),
            candidates=self._likeliest(step.logprobs, t),
            wanted=self.wanted.tokens[t],
            loss=loss,
        )


def _sweep(layer: Recurrent, inputs: Sequence[Tensor]) -> list[_Cell]:
    state, cells = layer.state_from(inputs[0].new_zeros(len(inputs[0]), layer.rnn.hidden_size)), []
    for x in inputs:
        cells.append(_advance(layer, x, state))
        state = cells[-1].state
    return cells


def _advance(layer: Recurrent, x: Tensor, state: LayerState) -> _Cell:
    state, gates = open_step(layer, x, state)
    # Copies, so that an LSTM's memory is not also given the gradient of the state made from it.
    return _Cell(tuple(part.clone() for part in state), gates)


def _vector(rows: Tensor) -> Vector:
    """All rows are alike on the way forward."""
    return tuple(rows[0].flatten().tolist())
