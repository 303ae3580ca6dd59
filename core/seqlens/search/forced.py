"""Forced decoding: what a model makes of a translation that it is given."""

from collections.abc import Sequence

import torch

from seqlens.model.network import Seq2Seq, pad, shift_right
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Hypothesis
from seqlens.text.subwords import EOS, Encoding, join_tokens


@torch.inference_mode()
def force(
    network: Seq2Seq, source: Sequence[int], target: Encoding, settings: SearchSettings
) -> Hypothesis:
    """Score `target`, whole or a prefix, token by token in one teacher-forced pass."""
    ids = pad([target.ids], network.device)
    features, reading = network(pad([source], network.device), shift_right(ids))
    logprobs = network.decoder.logits(features).log_softmax(-1)
    chosen = logprobs.gather(-1, ids[..., None]).flatten().tolist()
    return Hypothesis(
        text=join_tokens(target.tokens),
        tokens=target.tokens,
        ids=target.ids,
        token_logprobs=tuple(chosen),
        logprob=sum(chosen),
        score=sum(chosen) / settings.divisor(len(chosen)),
        finished=target.ids[-1] == EOS,
        attention=tuple(map(tuple, reading.weights[0].tolist())) if reading else None,
    )
