"""What-ifs that stack: each keeps the translation up to its step, and changes that step."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from seqlens.search.settings import Steering
from seqlens.search.trace import Trace


class Change(NamedTuple):
    """At one step, another token written, or attention moved to other source positions."""

    step: int  # from 0
    token: int | None = None
    positions: tuple[int, ...] = ()

    @property
    def slot(self) -> tuple[int, bool]:
        """What it changes. Two changes in one slot exclude each other; looking comes first."""
        return self.step, self.token is not None


def stack(
    search: Callable[[Steering], Trace], start: Steering, changes: Iterable[Change]
) -> tuple[Trace, list[Change]]:
    """The trace after `start` and the changes, in the order of their steps.

    Also gives the changes that had no effect, as the translation ended before their step.
    """
    trace, idle = search(start), []
    for change in sorted(changes, key=lambda change: change.slot):
        if change.step < len(trace.best.ids):
            trace = search(_steering_after(trace, change))
        else:
            idle.append(change)
    return trace, idle


def _steering_after(trace: Trace, change: Change) -> Steering:
    kept, looks = trace.best.ids[: change.step], trace.steering.looks
    if change.token is None:
        prefix = max(kept, trace.steering.prefix, key=len)  # a typed beginning goes on holding
        looks |= {change.step: change.positions}
    else:
        prefix = (*kept, change.token)
    moved = tuple(sorted((step, at) for step, at in looks.items() if step < len(prefix)))
    return Steering(prefix=prefix, look_at=looks.get(len(prefix), ()), moved=moved)
