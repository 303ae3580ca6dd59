"""Experiments on a trained model: mixed decoder inputs, one wrong token, and gradients."""

from collections.abc import Hashable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from seqlens.errors import SeqlensError
from seqlens.model.protocols import Ids
from seqlens.model.trained import as_trained
from seqlens.networks.building import Network
from seqlens.networks.tokens import flip_coins, pad, shift_right
from seqlens.search.settings import SearchSettings, Steering
from seqlens.search.translator import Translator
from seqlens.text.subwords import BOS, END, EOS, PAD, START
from seqlens.text.words import Word, group_words

Loss = Literal["sentence", "first token"]

SMALLEST_GRADIENT = 1e-40  # about where 32-bit numbers end; a log scale has no place for 0


class ForcedStep(NamedTuple):
    """One decoder step of training."""

    fed: str
    from_reference: bool  # false: `fed` is the model's own last prediction
    predicted: str
    wanted: str
    loss: float  # −log p(wanted), in nats


class ForcingComparison(NamedTuple):
    """One pair's steps at some ε, and at both extremes."""

    steps: list[ForcedStep]
    forced: list[ForcedStep]  # ε = 1
    free: list[ForcedStep]  # ε = 0


class SourceGradients(NamedTuple):
    """The size of the loss's gradient at each token of a source."""

    tokens: tuple[str, ...]
    norms: list[float]


class Disturbance(NamedTuple):
    """A greedy output, word by word, before and after one of its words is replaced."""

    before: list[str]
    after: list[str]
    position: int  # of the replaced word in `before`
    inserted: range  # the words of `after` that were put in its place
    kept: list[tuple[int, int]]  # the later words that turn up again: their places in both
    finished: bool  # false: `after` is cut off

    @property
    def later(self) -> int:
        return max(0, len(self.before) - self.position - 1)


@torch.inference_mode()
def forcing_steps(
    translator: Translator, source: str, reference: str, epsilon: float, seed: int = 0
) -> list[ForcedStep]:
    """The steps of a pair as training feeds it.

    The seed fixes the coins, so raising ε only adds forced steps.
    """
    network, pieces = as_trained(translator.model).twin, translator.model.target.pieces
    wanted = translator.encode_target(reference)
    target = pad([wanted.ids])
    forced = flip_coins(target, epsilon, torch.Generator().manual_seed(seed))
    inputs, features = network.feed(pad([translator.encode_source(source).ids]), target, forced)
    logprobs = network.logits(features)[0].log_softmax(-1)
    predicted, given = _likeliest(logprobs).tolist(), (START, *wanted.tokens)
    return [
        ForcedStep(
            fed=given[t] if forced[0, t] else pieces[int(inputs[0, t])],
            from_reference=bool(forced[0, t]),
            predicted=pieces[predicted[t]],
            wanted=wanted.tokens[t],
            loss=-logprobs[t, token].item(),
        )
        for t, token in enumerate(wanted.ids)
    ]


def compare_forcing(
    translator: Translator, source: str, reference: str, epsilon: float, seed: int = 0
) -> ForcingComparison:
    """`forcing_steps` at `epsilon`, at 1 and at 0."""
    return ForcingComparison(
        *(forcing_steps(translator, source, reference, chance, seed) for chance in (epsilon, 1, 0))
    )


def _likeliest(logprobs: torch.Tensor) -> torch.Tensor:
    return logprobs[..., EOS:].argmax(-1) + EOS  # the ids before it may not be written


def disturb(translator: Translator, source: str, position: int, word: str) -> Disturbance:
    """Put `word` in place of the output's word at `position`, or of its last, and let it go on."""
    wrong, greedy = translator.prefix_ids(word), SearchSettings(beam=1)
    if not wrong:
        raise SeqlensError("Type a wrong word to put into the output.")
    own = translator.search(source, greedy).best
    before = _words(own.tokens)
    position = max(0, min(position, len(before) - 1))
    start = before[position].start if before else 0
    steered = translator.search(source, greedy, Steering(prefix=(*own.ids[:start], *wrong))).best
    after = _words(steered.tokens)
    inserted = range(
        sum(w.stop <= start for w in after), sum(w.start < start + len(wrong) for w in after)
    )
    old, new = [w.text for w in before], [w.text for w in after]
    pairs = common_tokens(old[position + 1 :], new[inserted.stop :])
    kept = [(position + 1 + i, inserted.stop + j) for i, j in pairs]
    return Disturbance(old, new, position, inserted, kept, steered.finished)


def _words(tokens: Sequence[str]) -> list[Word]:
    return group_words(tokens[:-1] if tokens[-1] == END else tokens)


@torch.inference_mode()
def greedy_outputs(
    network: Network, sources: Sequence[Ids], limit: int, position: int = 0, wrong: Ids = ()
) -> list[list[int]]:
    """Greedy outputs without `</s>`. Each takes its token of `wrong`, if given, at `position`.

    The beam search steers a whole batch one way; here each sentence has a token of its own.
    """
    state: Any = network.encode(pad(sources))
    tokens = torch.full((len(sources), 1), BOS)
    steps: list[torch.Tensor] = []
    ended = torch.zeros_like(tokens, dtype=torch.bool)
    while len(steps) < limit and not ended.all():
        logprobs, state, _ = network.step(tokens, state)
        is_disturbed = wrong and len(steps) == position
        tokens = torch.tensor(wrong)[:, None] if is_disturbed else _likeliest(logprobs)
        ended |= tokens == EOS
        steps.append(tokens.masked_fill(ended, PAD))
    return [[token for token in row if token != PAD] for row in torch.cat(steps, 1).tolist()]


def common_tokens(first: Sequence[Hashable], second: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The positions, in both, of a longest common subsequence."""
    longest = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for i in reversed(range(len(first))):
        for j in reversed(range(len(second))):
            skipping = max(longest[i + 1][j], longest[i][j + 1])
            longest[i][j] = longest[i + 1][j + 1] + 1 if first[i] == second[j] else skipping
    pairs, i, j = [], 0, 0
    while longest[i][j]:
        if first[i] == second[j]:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif longest[i + 1][j] > longest[i][j + 1]:
            i += 1
        else:
            j += 1
    return pairs


def surviving(undisturbed: Ids, disturbed: Ids, position: int) -> list[tuple[int, int]]:
    """Where the tokens that follow the wrong one at `position` turn up again, in order.

    They may come earlier or later than before. Comparing place by place would favour a model that
    counts positions over one that says the missing word and then carries on.
    """
    start = position + 1
    pairs = common_tokens(undisturbed[start:], disturbed[start:])
    return [(start + i, start + j) for i, j in pairs]


def source_gradients(
    translator: Translator, source: str, target: str, loss: Loss = "sentence"
) -> SourceGradients:
    """`gradient_norms` for one pair of sentences."""
    (ids, tokens), wanted = translator.encode_source(source), translator.encode_target(target).ids
    (norms,) = gradient_norms(as_trained(translator.model).twin, [ids], [wanted], loss)
    return SourceGradients(tokens, norms.tolist())


def gradient_norms(
    network: Network, sources: Sequence[Ids], targets: Sequence[Ids], loss: Loss = "sentence"
) -> list[NDArray[np.float64]]:
    """The gradient's size ‖∂L/∂xᵢ‖ at each source embedding xᵢ, in reading order.

    L is −log p of the teacher-forced target: summed over the sentence, or of its first token.
    """
    source, target = pad(sources), pad(targets)[:, : 1 if loss == "first token" else None]
    with torch.enable_grad():
        embedded = network.embed(source).detach().requires_grad_()
        logits = network.logits(network.features(source, shift_right(target), embedded))
        total = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1), target.flatten(), ignore_index=PAD, reduction="sum"
        )
        (gradient,) = torch.autograd.grad(total, embedded)  # leaves the shared weights alone
    norms = gradient.double().norm(dim=-1).clamp(min=SMALLEST_GRADIENT).numpy()
    return [row[: len(ids)] for row, ids in zip(norms, sources, strict=True)]
