"""The data of the view `network`, for a recurrent model or a Transformer."""

from typing import Any

from seqlens.analysis.inspection import Inspection
from seqlens.analysis.unrolling import Unrolled
from seqlens.equations.recurrent import reading_order
from seqlens.figures.heads.changes import changes_data
from seqlens.figures.network.meanings import words_data
from seqlens.figures.network.recurrent_drawing import recurrent_data
from seqlens.figures.network.transformer_drawing import transformer_data
from seqlens.figures.standalone import standalone_html
from seqlens.model.trained import as_recurrent


def network_data(found: Inspection) -> dict[str, Any]:
    """What network.js draws. The neighbours of the states come apart, as "meanings"."""
    model, net, has_reference = found.model, found.net, found.has_reference
    words = {side: list(map(words_data, maps)) for side, maps in found.words.items()}
    if isinstance(net, Unrolled):
        data = recurrent_data(as_recurrent(model), net, has_reference=has_reference)
        order = reading_order(len(net.source), reverse=data["isReversed"])
        words["encoder"] = [words["encoder"][i] for i in order]
    else:
        off = found.ablation.heads if found.ablation else ()
        data = transformer_data(model, found.trace, net, off, has_reference)
    return data | {
        "sentence": found.trace.source,
        "words": words,
        "canSwitchOff": found.can_switch_off,
        "changes": found.ablation and changes_data(found.ablation),
    }


def network_html(data: dict[str, Any], title: str) -> str:
    """The drawing as one file. No model runs there, so no head can be switched."""
    return standalone_html("network", data | {"alone": True, "isStatic": True}, title)
