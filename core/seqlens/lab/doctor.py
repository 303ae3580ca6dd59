"""`seqlens.check`: probes that tell the eight classic faults of a translation model."""

import html
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
import torch

from seqlens.equations.basics import Array, softmax
from seqlens.errors import SeqlensError
from seqlens.lab.faults import FAULTS
from seqlens.lab.pictures import Picture, side_by_side
from seqlens.lab.wrapping import ordinary_ids
from seqlens.model.protocols import Ids, Tokenizer
from seqlens.model.wrapped.network import WrappedNetwork
from seqlens.search.beam_search import beam_search
from seqlens.search.translator import Translator
from seqlens.text.words import piece_label

_PAIRS, _WORDS, _STEPS = 6, 5, 6  # made-up pairs, and the tokens of each side
_ROUNDING = 2e-3  # of a log-probability
_LONG = 40  # steps in which a translation of five words should end


@dataclass(frozen=True)
class Finding:
    """A fault that a probe found."""

    name: str
    evidence: tuple[Picture, ...]

    @property
    def symptom(self) -> str:
        return FAULTS[self.name].symptom

    @property
    def cause(self) -> str:
        return FAULTS[self.name].cause

    def __str__(self) -> str:
        pictures = "\n\n".join(map(str, self.evidence))
        return f"{self.name}: {self.symptom}\n\n{pictures}\n\nThe usual cause: {self.cause}"

    def _repr_html_(self) -> str:
        return (
            f"<p><b>{self.name}:</b> {html.escape(self.symptom)}</p>{side_by_side(self.evidence)}"
            f"<p>The usual cause: {html.escape(self.cause)}</p>"
        )


class Findings(list[Finding]):
    """A list that shows itself in a notebook."""

    def _repr_html_(self) -> str:
        return "".join(finding._repr_html_() for finding in self) or "<p>No fault was found.</p>"


def check(translator: Translator) -> Findings:
    """Probe a model with made-up sentences. A fault that another one explains is not listed."""
    if not isinstance(translator, Translator):
        raise SeqlensError("seqlens.check takes what seqlens.wrap or seqlens.load returns.")
    with torch.random.fork_rng(devices=[]):
        return Findings(_Probes(translator).findings())


class _Probes:
    def __init__(self, translator: Translator) -> None:
        self.model, self.network = translator.model, translator.model.network
        source, target, draw = self.model.source, self.model.target, np.random.default_rng(0)
        words = draw.choice(ordinary_ids(source), (_PAIRS, _WORDS)).tolist()
        self.sources = np.array([[*row, *source.encode("").ids] for row in words])
        self.inputs = draw.choice(ordinary_ids(target), (_PAIRS, _STEPS))
        self.inputs[:, 0] = target.start_id
        self.gives_probabilities = False

    def findings(self) -> Iterator[Finding]:
        yield from self._dropout()
        own = self.network if isinstance(self.network, WrappedNetwork) else None
        with own.evaluating() if own else nullcontext():
            yield from self._softmax()
            is_steady = not list(self._dropout())  # if not, another shape draws other noise
            axis, shift = list(self._axis()), list(self._shift())
            leak = axis or list(self._future())
            yield from (*leak, *shift)
            yield from self._padding() if own and is_steady and not axis else ()
            yield from self._source() if not shift else ()
            yield from self._end() if not (leak or shift) else ()

    def _run(self, sources: Array, inputs: Array, seed: int = 0) -> tuple[Array, Array | None]:
        """The model's outputs as it gives them, and its attention."""
        torch.manual_seed(seed)
        if isinstance(self.network, WrappedNetwork):
            outputs, weights = self.network.run(torch.tensor(sources), torch.tensor(inputs))
            return outputs.numpy(), None if weights is None else weights.numpy()
        pairs = zip(sources.tolist(), inputs.tolist(), strict=True)
        rows, attention = zip(*(self.network.teacher_force(*pair) for pair in pairs), strict=True)
        return np.stack(rows), None if attention[0] is None else np.stack(attention)

    def _chances(self, sources: Array, inputs: Array, seed: int = 0) -> Array:
        outputs = self._run(sources, inputs, seed)[0].astype(np.float64)
        with np.errstate(invalid="ignore"):
            return outputs if self.gives_probabilities else softmax(outputs)

    def _dropout(self) -> Iterator[Finding]:
        runs = [self._chances(self.sources, self.inputs, seed) for seed in (0, 1)]
        if np.isnan(runs[0]).any():
            self.network.teacher_force(self.sources[0].tolist(), self.inputs[0].tolist())  # raises
        if _differ(runs):
            yield Finding("dropout", self._compared(runs, ("first call", "second call")))

    def _softmax(self) -> Iterator[Finding]:
        outputs = self._run(self.sources, self.inputs)[0]
        if outputs.min() >= 0 and np.allclose(outputs.sum(-1), 1, atol=1e-3):
            self.gives_probabilities = True
            facts = np.stack([outputs[0].min(-1), outputs[0].max(-1), outputs[0].sum(-1)])
            rows = "least", "greatest", "sum"
            yield Finding("softmax", (Picture.of("Each step's outputs", facts, rows, self._fed()),))

    def _axis(self) -> Iterator[Finding]:
        attention = self._run(self.sources, self.inputs)[1]
        if attention is not None and not np.allclose(attention.sum(-1), 1, atol=0.02):
            table = np.column_stack([attention[0], attention[0].sum(-1)])
            columns = [*_labels(self.model.source, self.sources[0]), "sum"]
            title = "Attention, whose every row should sum to 1"
            yield Finding("axis", (Picture.of(title, table, self._fed(), columns),))

    def _future(self) -> Iterator[Finding]:
        plain, ids = self._chances(self.sources, self.inputs), ordinary_ids(self.model.target)
        moved, leaks = np.zeros((_STEPS, _STEPS)), False
        for t in range(1, _STEPS):
            changed = self.inputs.copy()
            changed[:, t] = [ids[(ids.index(i) + 1) % len(ids)] for i in changed[:, t]]
            chances = self._chances(self.sources, changed)
            moved[:, t] = np.abs(chances - plain).sum(-1).max(0) / 2
            leaks |= _differ([chances[:, :t], plain[:, :t]])
        if leaks:
            title = "How far each input moves each step. Above the diagonal, all should be 0"
            steps, inputs = (
                [f"{what} {t + 1}" for t in range(_STEPS)] for what in ("step", "input")
            )
            yield Finding("future", (Picture.of(title, moved, steps, inputs),))

    def _padding(self) -> Iterator[Finding]:
        """Probe whether a sentence's outputs change beside a longer one, as in a real batch."""
        if (pad := self.model.source.pad_id) < 0:
            return
        padded = np.pad(self.sources, ((0, 0), (0, _WORDS)), constant_values=pad)
        padded[-1] = np.concatenate([self.sources[-1, :_WORDS], self.sources[-1]])
        runs = [self._chances(sources, self.inputs)[:-1] for sources in (self.sources, padded)]
        if _differ(runs):
            yield Finding("padding", self._compared(runs, ("alone", "padded")))

    def _shift(self) -> Iterator[Finding]:
        """Probe whether the model repeats its input, on the tokens that it knows best."""
        ids = np.array(ordinary_ids(self.model.target))
        usual = ids[np.argsort(-self._chances(self.sources, self.inputs).mean((0, 1))[ids])[:20]]
        inputs = self.inputs.copy()
        inputs[:, 1:] = np.random.default_rng(0).choice(usual, inputs[:, 1:].shape)
        chances = self._chances(self.sources, inputs)
        if np.take_along_axis(chances, inputs[..., None], -1)[:, 1:].mean() > 0.5:
            fed = _labels(self.model.target, inputs[0])
            title = "The probability of each token (across) after each input (down)"
            yield Finding("shift", (Picture.of(title, chances[0][:, inputs[0]], fed, fed),))

    def _source(self) -> Iterator[Finding]:
        others = np.roll(self.sources, 1, 0)
        runs = [self._chances(sources, self.inputs) for sources in (self.sources, others)]
        if (others != self.sources).any() and not _differ(runs, tolerance=1e-5):
            yield Finding("source", self._compared(runs, ("one source", "another source")))

    def _end(self) -> Iterator[Finding]:
        """Probe whether the model never ends. An untrained one gives </s> its even share."""
        target, best = self.model.target, []
        for source in self.sources:
            (history,) = beam_search(self.network, target, [source.tolist()], [_LONG], 1)
            if history.ends:
                return
            written = [target.start_id, *(step.tokens[0] for step in history.rankings[:-1])]
            best.append(self._chances(source[None], np.array([written]))[0, :, target.end_id])
        if np.median(np.max(best, 1)) < 0.3 / len(target.pieces):
            title = f"The end token's highest probability in {_LONG} greedy steps"
            table = np.array([np.max(best, 1), [1 / len(target.pieces)] * _PAIRS])
            rows, columns = ("yours", "a blind guess"), [f"source {i + 1}" for i in range(_PAIRS)]
            yield Finding("end", (Picture.of(title, table, rows, columns),))

    def _compared(self, runs: Sequence[Array], names: Sequence[str]) -> tuple[Picture, ...]:
        """A picture of the two outputs, for the pair on which they differ most."""
        pair = int(np.nan_to_num(np.abs(runs[0] - runs[1]), nan=1).sum((1, 2)).argmax())
        tokens = runs[0][pair].argmax(-1)
        table = np.array([run[pair, range(_STEPS), tokens] for run in runs])
        title = "The probability of each step's likeliest token"
        return (Picture.of(title, table, names, _labels(self.model.target, tokens)),)

    def _fed(self) -> list[str]:
        return _labels(self.model.target, self.inputs[0])


def _differ(runs: Sequence[Array], tolerance: float = _ROUNDING) -> bool:
    return not np.allclose(runs[0], runs[1], rtol=tolerance, atol=1e-12)


def _labels(tokenizer: Tokenizer, ids: Ids | Array) -> list[str]:
    return [piece_label(tokenizer.pieces[i]) for i in ids]
