"""Attribution: how much each source word adds to the log-probability of a target token."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, cast

import numpy as np

from seqlens.equations.basics import Array
from seqlens.errors import SeqlensError
from seqlens.model.protocols import Ids, TranslationModel, offers
from seqlens.search.trace import Matrix, Trace, as_matrix
from seqlens.text.words import Word, spaced_words

Method = Literal["occlusion", "gradient", "integrated-gradients"]
OnProgress = Callable[[float], None]  # told the share that is done

POINTS = 24  # on the path of integrated gradients
MAX_POINTS = 1000
MAX_WORK = 10**13  # parameters × tokens run through them: some minutes on a laptop


class Choice(NamedTuple):
    """A token that could be written at a step of the hypothesis."""

    step: int
    token: int


class Attributed(NamedTuple):
    """Attributions in nats, with a row for each choice and a column for each source word."""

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
        """The cost, as parameters × tokens. A backward pass counts as two forward ones."""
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
                return Attributed(as_matrix(self._occlusion(choices, tell)))
            case "gradient" | "integrated-gradients":
                return self._by_gradients(choices, tell)
        raise SeqlensError(
            f"There is no method {self.method}: only occlusion, gradient and integrated-gradients."
        )

    def inputs(self, step: int) -> Ids:
        """What the decoder has been fed when it comes to `step`."""
        return (self.model.target.start_id, *self.trace.best.ids[:step])

    def _occlusion(self, choices: Sequence[Choice], tell: OnProgress) -> Array:
        """Each word's effect: log p(token | source) − log p(token | source without the word)."""
        steps, tokens = map(list, zip(*choices, strict=True))
        found = []
        for source in self._occluded_sources():
            logprobs, _ = self.model.network.teacher_force(source, self.inputs(max(steps)))
            found.append(logprobs[steps, tokens])
            tell(len(found) / (len(self.words) + 1))
        return np.stack([found[0] - without for without in found[1:]], 1)

    def _occluded_sources(self) -> Iterator[Ids]:
        """The whole source, then each with a word left out. None is tidied again."""
        yield self.trace.source_ids
        texts = [word.text for word in self.words]
        for w in range(len(texts)):
            yield self.model.source.encode(" ".join([*texts[:w], *texts[w + 1 :]])).ids

    def _by_gradients(self, choices: Sequence[Choice], tell: OnProgress) -> Attributed:
        if not offers(self.model, "gradients"):
            raise SeqlensError("This model gives no gradients. Use occlusion.")
        from seqlens.analysis.embedding_paths import EmbeddingPath  # it needs torch

        points = None if self.method == "gradient" else self.points
        path = EmbeddingPath.of(cast(Any, self.model).twin, self.trace.source_ids, points)
        values, totals = [], []
        for step, token in choices:
            by_token = path.integral(self.inputs(step), token)
            values.append(tuple(sum(by_token[w.start : w.stop]) for w in self.words))
            totals += [path.rise(self.inputs(step), token)] if points else []
            tell(len(values) / len(choices))
        return Attributed(tuple(values), tuple(totals) or None)
