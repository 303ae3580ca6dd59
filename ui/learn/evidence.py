"""What the tour's figures and answers are computed from."""

from seqlens.model.config import DEFAULT_MODEL
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Trace
from seqlens.study.measurements import Part, Results, results_of
from ui.models import get_search, get_translator
from ui.study.entries import shipped_study


def trace_of(
    sentence: str, model: str = DEFAULT_MODEL, settings: SearchSettings | None = None
) -> Trace:
    return get_search(get_translator(model), sentence, settings or SearchSettings())


def study_results(setting: str, part: Part = "main") -> list[Results]:
    """One for each seed."""
    return results_of(shipped_study().runs(part)[setting])
