"""A transformers encoder-decoder, as a `StepModel`."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput

from seqlens.equations.basics import Array
from seqlens.errors import SeqlensError
from seqlens.model.pretrained.recording import attention_layers, heads_of, recording
from seqlens.model.protocols import Ids, Kind, Looks, Prediction, cross_attention_mask
from seqlens.text.subwords import Encoding


class LibraryState(NamedTuple):
    """The encoded sources and the library's cache, with a row for each hypothesis."""

    encoded: Tensor  # (rows, lead and source, width)
    padding: Tensor  # (rows, lead and source)
    cache: Any = None

    @torch.inference_mode()
    def select(self, kept: Array, sentences: Array | None = None) -> "LibraryState":
        rows, cache = torch.as_tensor(kept), _shallow_copy(self.cache)
        # While each sentence keeps its number of rows, its source stays where it is.
        if cache is not None and sentences is None and len(rows) == len(self.encoded):
            cache.self_attention_cache.reorder_cache(rows)
            return self._replace(cache=cache)
        if cache is not None:
            cache.reorder_cache(rows)
        return LibraryState(self.encoded[rows], self.padding[rows], cache)


@dataclass(frozen=True, eq=False)
class PretrainedNetwork:
    """A network that reads `source_lead` before a sentence, and is fed `target_lead` first."""

    library: Any  # the library's model
    source_lead: Encoding
    target_lead: Encoding  # the search feeds the last of these
    pad_id: int

    has_attention = True
    capabilities = frozenset({"heads", "gradients"})

    @property
    def is_scaled(self) -> bool:
        return bool(attention_layers(self.library)["cross"][0].scaling != 1)

    @torch.inference_mode()
    def begin(self, sources: Sequence[Ids]) -> LibraryState:
        rows = [torch.tensor([*self.source_lead.ids, *ids]) for ids in sources]
        ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=self.pad_id)
        self._check_length(ids.shape[1])
        padding = torch.arange(ids.shape[1]) >= torch.tensor([[len(row)] for row in rows])
        encoded = self.library.get_encoder()(input_ids=ids, attention_mask=~padding)
        return LibraryState(encoded.last_hidden_state, padding)

    @torch.inference_mode()
    def step(self, tokens: Array, state: LibraryState, look_at: Ids = ()) -> Prediction:
        fed = torch.as_tensor(tokens).reshape(-1, 1)
        if state.cache is None:
            lead = fed.new_tensor(self.target_lead.ids[:-1]).expand(len(fed), -1)
            fed = torch.cat([lead, fed], 1)
        else:
            self._check_length(state.cache.get_seq_length() + 1)
        hidden = self._cross_attention_mask({0: look_at}, 1, fed.shape[1], state.padding.shape[1])
        hidden = state.padding[:, None, None] | hidden
        output = self._decode(fed, state.encoded, hidden, _shallow_copy(state.cache))
        logprobs = output.logits[:, -1].log_softmax(-1).view(*tokens.shape, -1)
        attention = self._mean_attention(output.cross_attentions)[:, -1].view(*tokens.shape, -1)
        return Prediction(logprobs.numpy(), state._replace(cache=output.cache), attention.numpy())

    @torch.inference_mode()
    def teacher_force(self, source: Ids, inputs: Ids) -> tuple[Array, Array | None]:
        encoded, padding, _ = self.begin([source])
        output = self._decode(self._decoder_inputs(inputs), encoded, padding[:, None, None])
        written = slice(-len(inputs), None)
        attention = self._mean_attention(output.cross_attentions)[0, written]
        return output.logits[0, written].log_softmax(-1).numpy(), attention.numpy()

    def looking_at(self, looks: Looks) -> Looks:
        return looks

    @torch.inference_mode()
    def activations(self, source: Ids, inputs: Ids, looks: Looks) -> dict[str, Array]:
        """The heads' activations. Nothing can be replaced but where attention may go."""
        ids, fed = torch.tensor([[*self.source_lead.ids, *source]]), self._decoder_inputs(inputs)
        cross = self._cross_attention_mask(looks, len(inputs), fed.shape[1], ids.shape[1])
        with recording() as record:
            encoder = self.library.get_encoder()(input_ids=ids, output_attentions=True)
            output = self._decode(fed, encoder.last_hidden_state, cross[None, None])
        future = torch.ones(fed.shape[1], fed.shape[1], dtype=torch.bool).triu(1)
        found: dict[Kind, tuple[Any, Tensor]] = {
            "cross": (output.cross_attentions, cross),
            "encoder": (encoder.attentions, torch.tensor(False)),
            "decoder": (output.decoder_attentions, future),
        }
        stacks = attention_layers(self.library)
        named = {
            f"{kind}.{name}": array
            for kind, (weights, hidden) in found.items()
            for name, array in heads_of(stacks[kind], weights, record, hidden).items()
        }
        return named | {"logprobs": output.logits[:, -len(inputs) :].log_softmax(-1).numpy()}

    def source_embeddings(self, source: Ids) -> tuple[Tensor, Tensor]:
        # T5 normalises its embeddings before all else, so a fading one would not fade at all.
        return self._embed(source), self._embed([self.pad_id] * len(source))

    def next_logprobs(self, embedded: Tensor, inputs: Ids) -> Tensor:
        lead = self._embed(self.source_lead.ids).expand(len(embedded), -1, -1)
        encoded = self.library.get_encoder()(inputs_embeds=torch.cat([lead, embedded], 1))
        fed = self._decoder_inputs(inputs).expand(len(embedded), -1)
        output = self.library(encoder_outputs=encoded, decoder_input_ids=fed, use_cache=False)
        logprobs: Tensor = output.logits[:, -1].log_softmax(-1)
        return logprobs

    def _embed(self, ids: Ids) -> Tensor:
        encoder = self.library.get_encoder()
        embedded: Tensor = encoder.embed_tokens(torch.tensor(ids, dtype=torch.long))
        return embedded * float(getattr(encoder, "embed_scale", 1))  # Marian scales them itself

    def _decoder_inputs(self, inputs: Ids) -> Tensor:
        ids = [*self.target_lead.ids[:-1], *inputs]
        self._check_length(len(ids))
        return torch.tensor([ids])

    def _decode(self, fed: Tensor, encoded: Tensor, hidden: Tensor, cache: Any = None) -> Any:
        """Run the decoder. `hidden` (rows, 1, 1 or fed, source) masks its cross-attention."""
        return self.library(
            encoder_outputs=BaseModelOutput(last_hidden_state=encoded),
            attention_mask=hidden * torch.finfo(encoded.dtype).min,
            decoder_input_ids=fed,
            cache=cache,
            use_cache=True,
            output_attentions=True,
        )

    def _cross_attention_mask(self, looks: Looks, steps: int, fed: int, source: int) -> Tensor:
        """The mask for `fed` positions, of which the last `steps` write. It hides the lead too."""
        lead = len(self.source_lead.ids)
        moved = {step + fed - steps: [lead + i for i in at] for step, at in looks.items()}
        return torch.from_numpy(cross_attention_mask(moved, fed, source))

    def _mean_attention(self, layers: Sequence[Tensor]) -> Tensor:
        """The mean over layers and heads, as shares of what went to the sentence itself."""
        own = torch.stack(list(layers)).mean((0, 2))[..., len(self.source_lead.ids) :]
        return nn.functional.normalize(own, p=1, dim=-1, eps=1e-30)

    def _check_length(self, positions: int) -> None:
        limit = getattr(self.library.config, "max_position_embeddings", positions)
        if positions > limit:
            raise SeqlensError(
                f"This model has positions for {limit} tokens. Shorten the sentence, or lower the "
                "step limit."
            )


def _shallow_copy(cache: Any) -> Any:
    """Copy a cache: the library changes it in place, but a state may be stepped from twice."""
    if cache is None:
        return None
    twin = copy(cache)
    twin.is_updated = dict(cache.is_updated)
    for name in ("self_attention_cache", "cross_attention_cache"):
        part = copy(getattr(cache, name))
        part.layers = [copy(layer) for layer in part.layers]
        setattr(twin, name, part)
    return twin
