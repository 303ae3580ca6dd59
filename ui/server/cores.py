"""Torch's threads in a server, which imports torch only once a page needs it."""

import sys

from seqlens import threads


def has_torch() -> bool:
    return sys.modules.get("torch") is not None


def free_cores() -> int:
    """The cores that no training run has taken. NumPy alone never uses more than one."""
    if not has_torch():
        return 1
    from seqlens.runs import core_sharing

    return core_sharing.free_cores()


def own_cores() -> int:
    """The cores that the calling thread may use."""
    return threads.torch_threads() if has_torch() else 1


def use_cores(count: int) -> None:
    """Give the calling thread `count` cores."""
    if has_torch():
        import seqlens.runs.core_sharing  # noqa: F401 (it notes torch's own number first)

        threads.set_torch_threads(count)
