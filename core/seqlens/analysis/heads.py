"""Every head of a Transformer on one translation, as labelled arrays."""

from dataclasses import dataclass

from seqlens.analysis.anatomy import NextToken, activations_of, next_tokens
from seqlens.equations.basics import Array
from seqlens.errors import SeqlensError
from seqlens.model.protocols import Kind, MultiHead, TranslationModel
from seqlens.search.trace import Trace

_PARTS = "queries", "keys", "values", "scores", "weights"
_STATES = ".embedding", ".attended", ".state", "readout"


@dataclass(frozen=True, eq=False)
class Stack:
    """One kind of attention in all its layers. Each array begins (layers, heads)."""

    rows: tuple[str, ...]  # the token of each query
    columns: tuple[str, ...]  # of each key
    queries: Array
    keys: Array
    values: Array
    scores: Array
    weights: Array


@dataclass(frozen=True, eq=False)
class Replay:
    """The inside of a Transformer while it wrote one hypothesis."""

    stacks: dict[Kind, Stack]
    source_lead: int  # keys before the sentence's own: a task prefix or a language code
    target_lead: int  # positions before the one that writes the first token
    is_scaled: bool
    candidates: tuple[tuple[NextToken, ...], ...]  # by step
    states: dict[str, Array]  # (layers, positions, width) by name; an outside model gives none

    def score_formula(self, kind: Kind) -> str:
        """How a query and a key give a score."""
        if self.is_scaled:
            return f"q · kᵢ / √{self.stacks[kind].keys.shape[-1]}"
        return "q · kᵢ" if kind == "cross" else "q · kᵢ + bias"

    @property
    def lead_share(self) -> float:
        """The mean share of cross-attention that goes to what is read before the sentence."""
        weights = self.stacks["cross"].weights[:, :, self.target_lead :, : self.source_lead]
        return float(weights.sum(-1).mean())


def replay(model: TranslationModel, trace: Trace, candidates: int = 6) -> Replay:
    """The heads' activations on the best hypothesis of `trace`, with their tokens."""
    network, best = model.network, trace.best
    if not isinstance(network, MultiHead):
        raise SeqlensError(f"This needs a Transformer, not {model.describe()}.")
    found = activations_of(model, trace)
    source = (*network.source_lead.tokens, *trace.source_tokens)
    written = (*network.target_lead.tokens, *best.tokens)

    def stack(kind: Kind, rows: tuple[str, ...], columns: tuple[str, ...]) -> Stack:
        return Stack(rows, columns, *(found[f"{kind}.{part}"] for part in _PARTS))

    # As in the main heatmap, a row of cross-attention is named for the token that it writes.
    stacks: dict[Kind, Stack] = {
        "cross": stack("cross", written[1:], source),
        "encoder": stack("encoder", source, source),
        "decoder": stack("decoder", written[:-1], written[:-1]),
    }
    likeliest = next_tokens(found["logprobs"][0], best.ids, model.target, candidates)
    leads = len(network.source_lead.ids), len(network.target_lead.ids) - 1
    states = {name: array for name, array in found.items() if name.endswith(_STATES)}
    return Replay(stacks, *leads, network.is_scaled, tuple(likeliest), states)
