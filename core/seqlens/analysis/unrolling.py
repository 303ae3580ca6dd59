"""A recurrent network unrolled over one sentence: every state, gate and gradient."""

from dataclasses import dataclass
from typing import NamedTuple

from seqlens.analysis.anatomy import NextToken, Vector, activations_of, next_tokens
from seqlens.equations.basics import Array
from seqlens.equations.recurrent import reading_order
from seqlens.model.protocols import Ids, TranslationModel
from seqlens.model.trained import RecurrentModel, as_recurrent
from seqlens.search.trace import Hypothesis, Trace, as_matrix
from seqlens.text.subwords import START

_CANDIDATES = 5


class CellStep(NamedTuple):
    """One cell of the unrolled network."""

    state: Vector
    gates: dict[str, Vector]
    gradients: Vector  # for each output t, ‖∂Lₜ/∂state‖; an LSTM's state includes its memory


class DecoderStep(NamedTuple):
    """One step of the decoder. Without attention, `scores`, `weights` and `context` are empty."""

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
    """The whole unrolled network. Source positions are in the order that the encoder reads them."""

    source: tuple[str, ...]
    embeddings: list[Vector]
    encoder: list[list[list[CellStep]]]  # by layer, direction (rightward first) and position
    contexts: list[Vector]  # of each layer: the decoder's first state
    keys: list[Vector]
    steps: list[DecoderStep]
    attended_gradients: list[Vector]  # by position, then output: what arrives through attention


def unroll(model: TranslationModel, trace: Trace, *, gradients: bool = True) -> Unrolled:
    """The network on the best hypothesis of `trace`. Only its `gradients` need torch."""
    own, wanted, looks = as_recurrent(model), trace.best, trace.steering.looks
    found, inputs = activations_of(own, trace), (own.target.start_id, *wanted.ids[:-1])
    order = reading_order(len(trace.source_ids), reverse=own.architecture.reverse_source)
    for name in found.keys() & {"attention.scores", "attention.weights"}:
        found[name] = found[name][:, order]
    imposed = {t: found["attention.weights"][t] for t in looks if t < len(inputs)}
    embedded = found["encoder.embedding"][0]
    sizes = _gradient_sizes(own, embedded, inputs, wanted.ids, imposed) if gradients else {}
    names = (name.removesuffix(".state") for name in found if name.endswith(".state"))
    cells = {part: _cells(part, found, sizes.get(part)) for part in names}
    return Unrolled(
        tuple(trace.source_tokens[i] for i in order),
        embeddings=list(as_matrix(embedded)),
        encoder=[_directions(cells, layer) for layer in range(own.architecture.layers)],
        contexts=list(as_matrix(found["encoder.final"])),
        keys=list(as_matrix(found["attention.keys"][0, order])),
        steps=_steps(own, found, cells, wanted),
        attended_gradients=list(as_matrix(sizes["attention"])) if gradients else [],
    )


def _gradient_sizes(
    model: RecurrentModel, embedded: Array, inputs: Ids, wanted: Ids, imposed: dict[int, Array]
) -> dict[str, Array]:
    from seqlens.networks.recurrent.network import Seq2Seq
    from seqlens.networks.recurrent.state_gradients import state_gradients

    assert isinstance(model.twin, Seq2Seq)
    return state_gradients(model.twin, embedded, inputs, wanted, imposed)


def _cells(part: str, found: dict[str, Array], sizes: Array | None) -> list[CellStep]:
    """One cell at each of its turns."""
    own = {
        n.removeprefix(f"{part}."): as_matrix(a)
        for n, a in found.items()
        if n.startswith(f"{part}.")
    }
    states = own.pop("state")
    return [
        CellStep(states[turn], {name: gate[turn] for name, gate in own.items()}, gradients)
        for turn, gradients in enumerate([()] * len(states) if sizes is None else as_matrix(sizes))
    ]


def _directions(cells: dict[str, list[CellStep]], layer: int) -> list[list[CellStep]]:
    rightward, leftward = (cells.get(f"encoder.{layer}.{way}ward", []) for way in ("right", "left"))
    return [rightward, leftward[::-1]] if leftward else [rightward]


def _steps(
    model: RecurrentModel,
    found: dict[str, Array],
    cells: dict[str, list[CellStep]],
    wanted: Hypothesis,
) -> list[DecoderStep]:
    logprobs, embeddings = found["logprobs"][0], found["decoder.embedding"]
    scores, weights, contexts = (
        as_matrix(found.get(f"attention.{name}", embeddings[:, :0]))
        for name in ("scores", "weights", "context")
    )
    likeliest = next_tokens(logprobs, wanted.ids, model.target, _CANDIDATES)
    count = min(_CANDIDATES, len(model.target) - len(model.target.banned_ids))
    return [
        DecoderStep(
            fed=fed,
            embedding=tuple(embeddings[t].tolist()),
            cells=[cells[f"decoder.{layer}"][t] for layer in range(model.architecture.layers)],
            scores=scores[t],
            weights=weights[t],
            context=contexts[t],
            readout=tuple(found["readout"][0, t].tolist()),
            candidates=list(likeliest[t][:count]),
            wanted=wanted.tokens[t],
            loss=-logprobs[t, wanted.ids[t]].item(),
        )
        for t, fed in enumerate((START, *wanted.tokens[:-1]))
    ]
