"""Attribution: how much each source word adds to the log-probability of a target token."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor

from seqlens.errors import SeqlensError
from seqlens.model.protocols import Differentiable, Ids, TranslationModel
from seqlens.search.trace import Matrix, Trace
from seqlens.text.words import Word, spaced_words

Method = Literal["occlusion", "gradient", "integrated-gradients"]
OnProgress = Callable[[float], None]  # told the share that is done

POINTS = 24  # on the path of integrated gradients
MAX_POINTS = 1000
MAX_WORK = 10**13  # parameters × tokens run through them: some minutes on a laptop
_ROWS = 16  # points differentiated together, which bounds the memory


class Choice(NamedTuple):
    """A token that could be written at a step of the hypothesis."""

    step: int
    token: int


class Attributed(NamedTuple):
    """A row for each choice and a column for each source word, in nats."""

    values: Matrix
    # Integrated gradients: what each row should add up to, log p(source) − log p(baseline).
    totals: tuple[float, ...] | None = None

    @property
    def completeness_errors(self) -> tuple[float, ...] | None:
        pairs = zip(self.values, self.totals or (), strict=False)
        return self.totals and tuple(sum(row) - total for row, total in pairs)


@dataclass(frozen=True, eq=False)
class Attributor:
    """Attributes choices along the best hypothesis of a trace to the words of its source."""

    model: TranslationModel
    trace: Trace
    method: Method = "occlusion"
    points: int = POINTS

    @cached_property
    def words(self) -> list[Word]:
        return spaced_words(self.trace.source, self.model.source.encode)

    @property
    def written(self) -> list[Choice]:
        return [Choice(*choice) for choice in enumerate(self.trace.best.ids)]

    def work(self, choices: Sequence[Choice]) -> int:
        """Parameters × tokens. A backward pass counts as two forward ones."""
        source = len(self.trace.source_ids)
        if self.method == "occlusion":
            tokens = (len(self.words) + 1) * (source + max(step for step, _ in choices))
        else:
            points = 1 if self.method == "gradient" else self.points
            tokens = 3 * points * sum(source + step for step, _ in choices)
        return tokens * self.model.parameter_count

    def check(self, choices: Sequence[Choice]) -> None:
        if not 1 <= self.points <= MAX_POINTS:
            raise SeqlensError(f"The path takes 1 to {MAX_POINTS:,} points, not {self.points}.")
        if (times := self.work(choices) / MAX_WORK) > 1:
            raise SeqlensError(
                f"With this model and sentence, {self.method} would take {times:.1f} times the "
                "limit of work. Shorten the sentence, or choose a cheaper method."
            )

    def attribute(self, choices: Sequence[Choice], tell: OnProgress = lambda _: None) -> Attributed:
        self.check(choices)
        match self.method:
            case "occlusion":
                return Attributed(_as_matrix(self._occlusion(choices, tell)))
            case "gradient" | "integrated-gradients":
                return self._by_gradients(choices, tell)
        raise SeqlensError(
            f"There is no method {self.method}: only occlusion, gradient and integrated-gradients."
        )

    def inputs(self, step: int) -> Ids:
        """What the decoder has been fed when it comes to `step`."""
        return (self.model.target.start_id, *self.trace.best.ids[:step])

    @torch.inference_mode()
    def _occlusion(self, choices: Sequence[Choice], tell: OnProgress) -> Tensor:
        """log p(token | source) − log p(token | source without the word)."""
        steps, tokens = map(list, zip(*choices, strict=True))
        found = []
        for source in self._occluded_sources():
            logprobs, _ = self.model.network.teacher_force(source, self.inputs(max(steps)))
            found.append(logprobs[steps, tokens])
            tell(len(found) / (len(self.words) + 1))
        return (found[0] - torch.stack(found[1:])).T

    def _occluded_sources(self) -> Iterator[Ids]:
        """The whole source, then each with a word left out. None is tidied again."""
        yield self.trace.source_ids
        texts = [word.text for word in self.words]
        for w in range(len(texts)):
            yield self.model.source.encode(" ".join([*texts[:w], *texts[w + 1 :]])).ids

    def _by_gradients(self, choices: Sequence[Choice], tell: OnProgress) -> Attributed:
        network = self.model.network
        if not isinstance(network, Differentiable):
            raise SeqlensError("This model gives no gradients. Use occlusion.")
        path = _Path.of(network, self.trace.source_ids, self.method, self.points)
        rows, totals = [], []
        for step, token in choices:
            by_token = path.integral(self.inputs(step), token)
            rows.append(torch.stack([by_token[w.start : w.stop].sum() for w in self.words]))
            totals += [] if self.method == "gradient" else [path.rise(self.inputs(step), token)]
            tell(len(rows) / len(choices))
        return Attributed(_as_matrix(torch.stack(rows)), tuple(totals) or None)


class _Path(NamedTuple):
    """A straight line of source embeddings, with the places at which its gradient is taken."""

    network: Differentiable
    start: Tensor  # (source, width)
    end: Tensor
    places: Tensor  # from 0 at the start to 1 at the end
    weights: Tensor

    @classmethod
    def of(cls, network: Differentiable, source: Ids, method: Method, points: int) -> "_Path":
        embedded, baseline = (part.detach() for part in network.source_embeddings(source))
        if method == "gradient":  # times input: one point, at the end of a line from zero
            return cls(network, torch.zeros_like(embedded), embedded, torch.ones(1), torch.ones(1))
        start = torch.cat([baseline[:-1], embedded[-1:]])  # </s> is no word, so it stays
        places, weights = (torch.tensor(x).float() for x in np.polynomial.legendre.leggauss(points))
        return cls(network, start, embedded, (places + 1) / 2, weights / 2)

    def integral(self, inputs: Ids, token: int) -> Tensor:
        """(x − x₀) · ∫ ∂ log p / ∂x, for each source token (Sundararajan et al. 2017)."""
        mean = torch.zeros_like(self.end)
        for places, weights in zip(
            self.places.split(_ROWS), self.weights.split(_ROWS), strict=True
        ):
            with torch.enable_grad():
                points = self.start.lerp(self.end, places[:, None, None]).requires_grad_()
                total = self.network.next_logprobs(points, inputs)[:, token] @ weights
                mean += torch.autograd.grad(total, points)[0].sum(0)
        return (mean * (self.end - self.start)).sum(-1)

    @torch.no_grad()
    def rise(self, inputs: Ids, token: int) -> float:
        start, end = self.network.next_logprobs(torch.stack([self.start, self.end]), inputs)
        return float(end[token] - start[token])


def _as_matrix(values: Tensor) -> Matrix:
    return tuple(map(tuple, values.tolist()))
