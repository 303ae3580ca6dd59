"""A laboratory for sequence-to-sequence translation.

trace = seqlens.load("en-fr").translate("She bought a red car yesterday.", beam=5)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seqlens.errors import SeqlensError

if TYPE_CHECKING:
    from seqlens.analysis.explanation import explain
    from seqlens.figures.matrices import heatmap
    from seqlens.lab.doctor import check
    from seqlens.lab.wrapping import wrap
    from seqlens.search.settings import SearchSettings
    from seqlens.search.trace import Hypothesis, Trace
    from seqlens.search.translator import Translator, load

__all__ = [
    "Hypothesis",
    "SearchSettings",
    "SeqlensError",
    "Trace",
    "Translator",
    "check",
    "explain",
    "heatmap",
    "load",
    "wrap",
]
_HOMES = {
    "explain": "seqlens.analysis.explanation",
    "heatmap": "seqlens.figures.matrices",
    "check": "seqlens.lab.doctor",
    "wrap": "seqlens.lab.wrapping",
}


def __getattr__(name: str) -> Any:
    # Torch takes a second to import, and `seqlens --help` or `seqlens bleu` do not need it.
    if name in __all__:
        return getattr(import_module(_HOMES.get(name, "seqlens.search.translator")), name)
    raise AttributeError(f"module 'seqlens' has no attribute {name!r}")
