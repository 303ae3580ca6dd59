"""A student's functions inside the real en-fr: her heatmap, and her beam search beside ours."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from seqlens.equations import recurrent
from seqlens.equations.basics import Array, Weights, embed
from seqlens.figures.attention.alignment import attention_grid
from seqlens.lab.exercises import references
from seqlens.lab.pictures import Picture
from seqlens.lab.results import Reward
from seqlens.model.config import DEFAULT_MODEL
from seqlens.model.protocols import Ids, Prediction, step_through
from seqlens.model.trained import RecurrentModel, as_recurrent
from seqlens.model.wrapped.python_files import describe_failure
from seqlens.search.backtracking import build_trace
from seqlens.search.beam_search import beam_search
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator, load
from seqlens.text.words import piece_label

SENTENCE = "She bought a red car yesterday."
BEAM = 3
IN_NETWORK = ("lstm_cell", "encoder", "general_scores", "attention", "decoder_step")
RUNNABLE = (*IN_NETWORK, "beam_search")
_LISTED = 2 * BEAM  # hypotheses of a step

Functions = Mapping[str, Callable[..., Any]]


def reward(functions: Functions, sentence: str) -> Reward:
    """Translate a sentence with her `functions`. The model's own code stands in for the rest."""
    translator = load(DEFAULT_MODEL)
    right = translator.translate(sentence, BEAM)
    found = Reward(source=right.source, right_translation=right.text)
    try:
        if used := [name for name in IN_NETWORK if name in functions]:
            trace = _translate(translator, functions, right)
            grid = attention_grid(trace)
            labels = [word.text for word in grid.target], grid.source_labels
            found.attention = Picture.of("Your attention", np.array(grid.weights), *labels)
            found.translation, found.used = trace.text, used
    except Exception as error:
        found.problems.append(f"Your network failed on this sentence. {describe_failure(error)}")
    try:
        if "beam_search" in functions:
            found.searches = [_hers(translator, functions["beam_search"], right), _ours(right)]
    except Exception as error:
        found.problems.append(f"Your search failed on this sentence. {describe_failure(error)}")
    return found


class _Rows(NamedTuple):
    states: Array  # the encoder's
    rows: list[Any]  # the decoder's state, for each hypothesis

    def select(self, rows: Array, sentences: Array | None = None) -> "_Rows":
        return self._replace(rows=[self.rows[row] for row in rows])


class _Assembled:
    """en-fr's wiring, which is one two-way LSTM layer with general attention, out of exercises."""

    has_attention = True
    teacher_force = step_through

    def __init__(self, model: RecurrentModel, functions: Functions) -> None:
        self.w, self.hers = model.network.w, functions

    def begin(self, sources: Sequence[Ids]) -> _Rows:
        w = self.w["encoder"]
        x = embed(np.array(sources[0]), **w["embedding"], gain=recurrent.GAIN)
        right = self._sweep(x, w["layers"][0]["rightward"])
        left = self._sweep(x[::-1], w["layers"][0]["leftward"])[::-1]
        final = np.concatenate([right[-1], left[0]])
        return _Rows(np.concatenate([right, left], -1), [(final, final)])

    def step(self, tokens: Array, state: _Rows, look_at: Ids = ()) -> Prediction:
        w, looks = self.w["decoder"], []

        def attend(s: Array) -> Array:
            scores = self._part("general_scores")(s, state.states, w["attention"]["w"]["weight"])
            padding = np.zeros(len(state.states), bool)
            weights, context = self._part("attention")(scores, state.states, padding)
            looks.append(weights)
            return np.asarray(context)

        step, cell = self.hers.get("decoder_step", _decoder_step), self._cell(w["layers"][0])
        inputs = embed(tokens[0], **w["embedding"], gain=recurrent.GAIN)
        steps = (step(x, row, cell, attend) for x, row in zip(inputs, state.rows, strict=True))
        features, rows = zip(*steps, strict=True)
        logprobs = recurrent.predict(np.array(features, np.float32), w)
        attention = np.reshape(looks, (1, len(inputs), -1))
        return Prediction(logprobs[None], state._replace(rows=list(rows)), attention)

    def _part(self, name: str) -> Callable[..., Any]:
        return self.hers.get(name) or getattr(references, name)

    def _cell(self, w: Weights) -> Callable[..., Any]:
        W, U, b = (
            w["input"]["weight"],
            w["state"]["weight"],
            w["input"]["bias"] + w["state"]["bias"],
        )

        def cell(x: Array, state: Any) -> tuple[Array, Any]:
            h, c = self._part("lstm_cell")(x, *(part.copy() for part in state), W, U, b)
            return h, (h, c)

        return cell

    def _sweep(self, inputs: Array, w: Weights) -> Array:
        zeros = np.zeros_like(w["state"]["weight"][0])
        return np.asarray(self.hers.get("encoder", _encoder)(inputs, self._cell(w), (zeros, zeros)))


def _encoder(inputs: Array, cell: Callable[..., Any], state: Any) -> Array:
    """The encoder for a student who has written none. Unlike the reference, it takes her cell."""
    return np.stack([(state := cell(x, state)[1])[0] for x in inputs])


def _decoder_step(x: Array, state: Any, cell: Any, attend: Any) -> tuple[Array, Any]:
    s, state = cell(x, state)
    return np.concatenate([attend(s), s]), state


def _translate(translator: Translator, functions: Functions, right: Trace) -> Trace:
    model, limit = as_recurrent(translator.model), right.settings.max_steps or 0
    network, source = _Assembled(model, functions), translator.encode_source(right.typed)
    (history,) = beam_search(network, model.target, [source.ids], [limit], BEAM, record=True)
    return build_trace(right.source, source, history, model.target, right.settings, record=False)


def _hers(translator: Translator, search: Callable[..., Any], right: Trace) -> list[list[str]]:
    """The steps of her search. What she kept live is what she went on to ask the model about."""
    network, target = translator.model.network, translator.model.target
    asked: dict[int, dict[tuple[int, ...], None]] = {}  # by length, in her order

    @cache
    def after(prefix: tuple[int, ...]) -> Prediction:
        state = after(prefix[:-1]).state if prefix else network.begin([right.source_ids])
        return network.step(np.array([[prefix[-1] if prefix else target.start_id]]), state)

    def model(prefix: Sequence[int]) -> Array:
        ids = tuple(map(int, prefix))
        asked.setdefault(len(ids), {})[ids] = None
        logprobs: Array = after(ids).logprobs[0, 0].astype(float)
        logprobs[list(target.banned_ids)] = -np.inf
        return logprobs

    found = search(model, target.end_id, BEAM, right.settings.max_steps)
    steps = [
        [_spelt(target.pieces[i] for i in ids) for ids in asked[t]] for t in sorted(asked) if t
    ]
    results = [_result(target.decode(list(ids)), total) for ids, total in found]
    return [kept[:_LISTED] for kept in (*steps, results)]


def _ours(trace: Trace) -> list[list[str]]:
    steps, before = [], {0: tuple[str, ...]()}
    for step in trace.steps[:-1]:
        ranked = enumerate(step.candidates)
        before = {rank: (*before[c.parent], c.token) for rank, c in ranked if c.fate == "kept"}
        steps.append([_spelt(tokens) for tokens in before.values()])
    finished = sorted((*trace.hypotheses, *trace.outranked), key=lambda h: -h.logprob)[:BEAM]
    return [*steps, [_result(h.text, h.logprob) for h in finished]]


def _spelt(tokens: Any) -> str:
    return " ".join(map(piece_label, tokens))


def _result(text: str, logprob: float) -> str:
    return f"{text}  ({logprob:.2f})"
