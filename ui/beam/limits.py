"""Refusing a search whose picture would be too large for a browser, before it is run."""

from collections.abc import Sequence

from seqlens.errors import SeqlensError
from seqlens.figures.beam.captions import count
from seqlens.search.settings import SearchSettings
from seqlens.search.translator import Translator
from ui.widgets.components import MAX_PAGE_BYTES

_NODE, _WEIGHT, _CELL = 36, 3, 14  # bytes: a candidate, a hypothesis's weight, a heatmap's cell


def check_drawable(
    translator: Translator, sentence: str, settings: SearchSettings, widths: Sequence[int]
) -> None:
    """Refuse searches whose trees would be too large to send.

    A search seldom outlasts its usual step limit, so a higher one is not held against it.
    """
    tokens = len(translator.encode_source(sentence).ids)
    usual = translator.step_limit(tokens)
    steps = min(usual, settings.max_steps or usual)
    most = MAX_PAGE_BYTES // sum(
        k * (_NODE * k + _WEIGHT * tokens) + _CELL * tokens for k in widths
    )
    if steps > most:
        raise SeqlensError(
            f"With {count(tokens - 1, 'token')} and k = {', '.join(map(str, widths))}, this "
            f"page can draw {count(most, 'step')}, and the search may take {steps}. Shorten the "
            f"sentence, narrow the beam, or set the step limit T to {most}."
        )
