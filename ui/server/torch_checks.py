"""A mode of torch that calls a function before each operation on a tensor."""

from collections.abc import Callable, Sequence
from typing import Any

from torch import Tensor
from torch.overrides import TorchFunctionMode


class CheckEachOperation(TorchFunctionMode):
    """Within it, `check` can stop even one step of a large model, by raising."""

    def __init__(self, check: Callable[[], None]) -> None:
        self._check = check

    def __torch_function__(
        self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        # Calls without a tensor include those that put torch's modes back after a failure.
        if args and isinstance(args[0], Tensor):
            self._check()
        return func(*args, **(kwargs or {}))
