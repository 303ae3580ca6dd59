"""A user's `forward(source, inputs)` as a `StepModel`."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from seqlens.equations.basics import Array
from seqlens.errors import SeqlensError
from seqlens.model.protocols import Ids, Prediction
from seqlens.model.wrapped.python_files import describe_failure


class Rows(NamedTuple):
    """The decoder's state: each hypothesis's source, inputs and the step function's own state."""

    sources: Tensor
    inputs: Tensor
    own: Any = None

    def select(self, rows: Array, sentences: Array | None = None) -> "Rows":
        return Rows(*_rows_of(tuple(self), torch.as_tensor(rows), len(self.sources)))


class WrappedNetwork:
    """A user's network. It is never given padding, so no picture can depend on its batch."""

    can_look_elsewhere = False

    def __init__(
        self, forward: Callable[..., Any], step: Callable[..., Any] | None, target_size: int
    ) -> None:
        self.forward, self._step, self.target_size = forward, step, target_size
        owners = (getattr(function, "__self__", function) for function in (forward, step))
        self.module = next((owner for owner in owners if isinstance(owner, nn.Module)), None)
        self.has_attention = False  # until it is tried
        self._lock = threading.RLock()  # her module may keep state between its calls

    def run(self, source: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor | None]:
        """What `forward` gives, in whichever mode her module is, once its shapes are checked."""
        outputs = self._call(self.forward, source, inputs)
        parts = list(outputs) if isinstance(outputs, tuple | list) else [outputs]
        if len(parts) not in (1, 2):
            raise SeqlensError(
                f"forward must return logits, or logits and attention, not {len(parts)} values."
            )
        logits, attention = [*parts, None][:2]
        sizes = {"batch": len(source), "T": inputs.shape[1]}
        return _check_outputs(
            "forward", logits, attention, sizes, self.target_size, source.shape[1]
        )

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        """Switch dropout off, and afterwards put each part back in the mode that it was in."""
        with self._lock:
            parts = self.module.modules() if self.module else ()
            training = [part for part in parts if part.training]
            for part in training:
                part.training = False
            try:
                yield
            finally:
                for part in training:
                    part.training = True

    def begin(self, sources: Sequence[Ids]) -> Rows:
        ids = torch.tensor([list(source) for source in sources], dtype=torch.long)
        return Rows(ids, ids[:, :0])

    def step(self, tokens: Array, state: Rows, look_at: Ids = ()) -> Prediction:
        inputs = torch.cat([state.inputs, torch.as_tensor(tokens).reshape(-1, 1)], 1)
        with self.evaluating():
            logits, own, attention = self._last_step(state, inputs)
        weights = None if attention is None else attention.numpy().reshape(*tokens.shape, -1)
        logprobs = _logprobs(logits).reshape(*tokens.shape, -1)
        return Prediction(logprobs, Rows(state.sources, inputs, own), weights)

    def teacher_force(self, source: Ids, inputs: Ids) -> tuple[Array, Array | None]:
        with self.evaluating():
            logits, attention = self.run(self.begin([source]).sources, torch.tensor([list(inputs)]))
        return _logprobs(logits[0]), None if attention is None else attention[0].numpy()

    def _last_step(self, state: Rows, inputs: Tensor) -> tuple[Tensor, Any, Tensor | None]:
        if not self._step:
            logits, attention = self.run(state.sources, inputs)
            return logits[:, -1], None, None if attention is None else attention[:, -1]
        outputs = self._call(self._step, state.sources, inputs[:, -1], state.own)
        wanted = "logits, state" + ", attention" * self.has_attention
        if not isinstance(outputs, tuple | list) or len(outputs) != 2 + self.has_attention:
            raise SeqlensError(f"step must return ({wanted}), to match what forward returns.")
        logits, own, attention = outputs[0], outputs[1], outputs[2] if self.has_attention else None
        sizes, source = {"batch": len(inputs)}, state.sources.shape[1]
        logits, attention = _check_outputs(
            "step", logits, attention, sizes, self.target_size, source
        )
        return logits, own, attention

    def _call(self, function: Callable[..., Any], source: Tensor, fed: Tensor, *more: Any) -> Any:
        weight = next(self.module.parameters(), source) if self.module else source
        ids = (part.to(weight.device, copy=True) for part in (source, fed))
        try:
            with self._lock, torch.no_grad():
                return function(*ids, *more)
        except Exception as error:
            shapes = f"source {tuple(source.shape)} and inputs {tuple(fed.shape)}"
            raise SeqlensError(
                f"Your model failed on {shapes}. {describe_failure(error)}"
            ) from error


def _check_outputs(
    function: str, logits: Any, attention: Any, sizes: dict[str, int], target: int, source: int
) -> tuple[Tensor, Tensor | None]:
    logits = _check_shape(f"The logits of {function}", logits, sizes | {"V": target})
    if attention is None:
        return logits, None
    return logits, _check_shape(f"The attention of {function}", attention, sizes | {"S": source})


def _check_shape(what: str, value: Any, sizes: dict[str, int]) -> Tensor:
    wanted = tuple(sizes.values())
    came = tuple(value.shape) if isinstance(value, Tensor) else f"a {type(value).__name__}"
    if not isinstance(value, Tensor) or came != wanted:
        raise SeqlensError(
            f"{what} must be a tensor of shape ({', '.join(sizes)}) = {wanted}, but {came} came."
        )
    return value.detach().to("cpu", torch.float32, copy=True)


def _logprobs(logits: Tensor) -> Array:
    logprobs = logits.log_softmax(-1)
    if logprobs.isnan().any():
        raise SeqlensError(
            "Your model returned NaN or infinite logits. The usual causes are a softmax whose "
            "every score is masked, and training that diverged."
        )
    return logprobs.numpy()


def _rows_of(state: Any, rows: Tensor, count: int) -> Any:
    """Select rows of a state, which is a tensor, or tuples, lists and dictionaries of them."""
    if isinstance(state, Tensor):
        if state.shape[:1] != (count,):
            raise SeqlensError(
                f"Each tensor in step's state must have the batch first, here {count}, but one has "
                f"the shape {tuple(state.shape)}."
            )
        return state[rows.to(state.device)]
    if isinstance(state, Mapping):
        return {name: _rows_of(part, rows, count) for name, part in state.items()}
    if isinstance(state, tuple | list):
        parts = [_rows_of(part, rows, count) for part in state]
        return getattr(state, "_make", type(state))(parts)
    return state
