"""One cache for the results of all sessions, bounded by the memory that they take."""

import inspect
import threading
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached
from cachetools.keys import hashkey
from numpy import ndarray

from seqlens.search.trace import Hypothesis, Step
from seqlens.training.memory import limit_kernel_cache

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

MAX_BYTES = 150_000_000
_NUMBER, _RECORD = 32, 250  # bytes: a float with its pointer, and a small object with its fields

limit_kernel_cache()  # torch's own cache, which grows with every new shape of batch


def size_of(value: object) -> int:
    """Roughly the bytes of a result. Counting a trace's numbers one by one would take too long."""
    match value:
        case Hypothesis():
            width = len(value.attention[0]) if value.attention else 0
            return _RECORD + _NUMBER * len(value.ids) * (width + 4)
        case Step():
            rows = (value.attention or {}).values()
            return _RECORD * len(value.candidates) + _NUMBER * sum(map(len, rows))
        case str() | bytes():
            return 2 * _NUMBER + len(value)
        case ndarray():
            return _RECORD + value.nbytes
        case dict():
            return size_of(list(value.values()))
        case [float() | int(), *_, float() | int()]:  # a vector
            return _RECORD + _NUMBER * len(value)
        case list() if len(value) > 2000:  # such as a corpus, of which a sample tells enough
            return size_of(value[:: len(value) // 1000]) * (len(value) // 1000)
        case tuple() | list():
            return _RECORD + sum(map(size_of, value))
        case _ if is_dataclass(value):
            return size_of(vars(value))
    return _NUMBER


# The largest test set's result must fit too, or every click would work it out again.
_results: LRUCache[Hashable, Any] = LRUCache(MAX_BYTES, lambda v: min(size_of(v), MAX_BYTES // 2))
_lock = threading.Lock()


def recall(key: Hashable) -> Any:
    """What `remembered` has kept for `key`, or None."""
    with _lock:
        return _results.get(key)


def remembered(key: Hashable, function: Callable[..., T], *args: Any) -> T:
    """The result of `function(*args)`, cached under `key` in place of the arguments."""
    if (result := recall(key)) is None and (result := function(*args)) is not None:
        with _lock:
            _results[key] = result
    return cast(T, result)


def shared_cache(function: F) -> F:
    """Cache a function, within `MAX_BYTES` for all such functions together."""
    signature = inspect.signature(function)

    def key(*args: Any, **kwargs: Any) -> Hashable:
        """The key of a call, which is the same whether a default is left out or spelt out."""
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        return hashkey(function, *call.args, **call.kwargs)

    return cast(F, cached(_results, key, _lock)(function))
