"""What the lecture's figures and answers are computed from."""

from typing import Any

from seqlens.figures.network.drawing import moment_number
from seqlens.model.config import DEFAULT_MODEL
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from seqlens.study.measurements import Part, Results, results_of
from ui.network.views import show_network
from ui.server.models import get_search, get_translator
from ui.study.entries import shipped_study
from ui.study.state import BASE


def trace_of(
    sentence: str, model: str = DEFAULT_MODEL, settings: SearchSettings | None = None
) -> Trace:
    return get_search(get_translator(model), sentence, settings or SearchSettings())


def study_results(setting: str, part: Part = "main") -> list[Results]:
    """One for each seed."""
    return results_of(shipped_study().runs(part)[setting])


def reader(setting: str = BASE) -> Translator:
    """One of the study's models."""
    return get_translator(f"study/{setting}")


def show_moment(drawing: dict[str, Any], phase: str, index: int = 0, **options: Any) -> None:
    """The network at one moment. With `secret`, what is still to come is blank."""
    opening = moment_number(drawing, phase, index)
    # Its own name for each opening, so that the view does not stay where the last one was.
    show_network(
        drawing
        | options
        | {
            "opening": opening,
            "sentence": f"{drawing['sentence']} {opening} {options.get('selected')}",
        }
    )
