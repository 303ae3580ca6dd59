"""Trying one function of a student's against its reference."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from seqlens.lab.exercises import handout, references
from seqlens.lab.exercises.inputs import TRIALS, arguments
from seqlens.lab.exercises.mistakes import MISTAKES
from seqlens.lab.pictures import Picture
from seqlens.lab.results import Result
from seqlens.model.wrapped.python_files import describe_failure

_PARTS = {
    "lstm_cell": ("the state h", "the memory c"),
    "attention": ("the weights", "the context vector"),
    "decoder_step": ("the features", "the state"),
    "self_attention": ("the weights", "the outputs"),
}
_SEARCHES = ("greedy_search", "beam_search")
_SHOWN, _DRAWN = 400, 144  # characters of a value, and cells of a picture


def try_exercise(name: str, function: Any) -> Result:
    if not callable(function):
        return Result(name=name, status="not begun", message=f"The file has no function {name}.")
    right = getattr(references, name)
    for trial in range(TRIALS):
        try:
            hers = _outcome(function, name, trial)
        except NotImplementedError:
            return Result(name=name, status="not begun")
        except BaseException as error:  # also her sys.exit
            message = describe_failure(error)
            return Result(name=name, status="crashed", message=message, given=_given(name, trial))
        if departure := next(_departures(name, hers, _outcome(right, name, trial)), None):
            message, pictures = departure
            return Result(
                name=name,
                status="wrong",
                message=f"On input {trial + 1} of {TRIALS}, {message}",
                mistake=_mistake(name, function),
                given=_given(name, trial),
                pictures=pictures,
            )
    return Result(name=name, status="passed")


def _outcome(function: Callable[..., Any], name: str, trial: int) -> Any:
    with np.errstate(all="ignore"):
        return function(*arguments(name, trial))


def _departures(name: str, hers: Any, right: Any) -> Iterator[tuple[str, list[Picture]]]:
    if hers is None:
        yield "yours returns nothing. Is a return statement missing?", []
    elif name in _SEARCHES:
        if not _is_same(hers, right):
            yield f"yours gives {_text(hers)}, and the right one gives {_text(right)}.", []
    elif name not in _PARTS:
        yield from _in_numbers("the result", hers, right)
    elif not isinstance(hers, tuple | list) or len(hers) != len(right):
        yield f"yours must return two things: {' and '.join(_PARTS[name])}.", []
    else:
        for part, *both in zip(_PARTS[name], hers, right, strict=True):
            yield from _in_numbers(part, *both)


def _in_numbers(part: str, given: Any, wanted: Any) -> Iterator[tuple[str, list[Picture]]]:
    try:
        hers, right = np.asarray(given, float), np.asarray(wanted, float)
    except (TypeError, ValueError, RuntimeError):
        yield f"{part} must be numbers, but yours gives {_text(given)}.", []
        return
    if hers.shape != right.shape:
        message = f"{part} must have the shape {right.shape}, but yours has {hers.shape}."
        yield message, _pictures(hers, right, None)
    elif len(apart := np.argwhere(~_close(hers, right))):
        place = tuple(apart[0].tolist())
        where = f" at {list(place)}" * bool(place)
        message = f"{part}{where} must be {right[place]:.5g}, but yours is {hers[place]:.5g}."
        yield message, _pictures(hers, right, (0, 0, *place)[-2:]) if place else []


def _pictures(hers: Any, right: Any, marked: Any) -> list[Picture]:
    both = (("Yours", hers), ("The right one", right))
    fitting = ((title, x) for title, x in both if x.ndim <= 2 and 0 < x.size <= _DRAWN)
    return [Picture.of(title, values, marked=marked) for title, values in fitting]


def _close(hers: Any, right: Any) -> Any:
    return np.isclose(hers, right, rtol=1e-4, atol=1e-6, equal_nan=True)


def _is_same(hers: Any, right: Any) -> bool:
    """Whether two results agree. Lists, tuples and arrays count alike."""
    if isinstance(right, list | tuple) or np.ndim(right):
        is_sequence = isinstance(hers, list | tuple) or getattr(hers, "ndim", 0) > 0
        return is_sequence and len(hers) == len(right) and all(map(_is_same, hers, right))
    return isinstance(hers, int | float | np.number) and bool(_close(hers, right))


def _mistake(name: str, function: Callable[..., Any]) -> str:
    """The classic mistake that gives her results, or "". An input that fails is passed over."""

    def agrees(faulty: Callable[..., Any], trial: int) -> bool | None:
        try:
            return _is_same(_outcome(function, name, trial), _outcome(faulty, name, trial))
        except Exception:
            return None

    for description, faulty in MISTAKES[name].items():
        found = (agrees(faulty, trial) for trial in range(TRIALS))
        if agrees(faulty, 0) and all(verdict is not False for verdict in found):
            return description
    return ""


def _given(name: str, trial: int) -> dict[str, str]:
    parameters = inspect.signature(getattr(handout, name)).parameters
    return dict(zip(parameters, map(_text, arguments(name, trial)), strict=True))


def _text(value: Any) -> str:
    def plain(part: Any) -> Any:
        part = part.tolist() if isinstance(part, np.ndarray | np.generic) else part
        if isinstance(part, list | tuple):
            return (list if isinstance(part, list) else tuple)(map(plain, part[:_SHOWN]))
        return round(part, 3) if isinstance(part, float) else part

    text = repr(plain(value))
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}…"
