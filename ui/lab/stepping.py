"""The order in which a clicker goes through the Lab page."""

from typing import Any

from seqlens.lab.exercises.inputs import EXERCISES
from seqlens.lab.museum.exhibits import BUGS
from ui.lab.state import LabState
from ui.state import current, edit
from ui.widgets.presenting import beside


def step_on(move: int) -> None:
    """Go through the exercises, the doctor, and then each exhibit followed by its answer."""
    state = current(LabState)
    views = [
        *({"section": "exercises", "exercise": name} for name in EXERCISES),
        {"section": "doctor"},
        *(_exhibit(room, shown) for room in range(1, len(BUGS) + 1) for shown in (False, True)),
    ]
    now = {
        "exercises": {"section": "exercises", "exercise": state.exercise},
        "doctor": {"section": "doctor"},
        "museum": _exhibit(state.room, bool(state.suspect)),
    }
    edit(**beside(views, now[state.section], move))


def _exhibit(room: int, is_answered: bool) -> dict[str, Any]:
    bug = list(BUGS)[room - 1]
    return {"section": "museum", "room": room, "suspect": bug if is_answered else None}
