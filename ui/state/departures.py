"""What became of the runs and models that have gone since the server started."""

from typing import NamedTuple


class Departure(NamedTuple):
    how: str  # as in "it has been ..."
    successor: str | None = None


DEPARTURES: dict[str, Departure] = {}  # by the name that is gone


def record_departure(name: str, how: str, successor: str | None = None) -> None:
    """Record what became of a run or model. Its earlier names share its fate."""
    earlier = [old for old, departure in DEPARTURES.copy().items() if departure.successor == name]
    DEPARTURES.update(dict.fromkeys([*earlier, name], Departure(how, successor)))
