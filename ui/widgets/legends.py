"""What a page says wherever tokens and their probabilities are shown."""

from seqlens.search.translator import Translator

PIECES = (
    "A dot, as in ·ure, marks a piece that continues a word, ␣ is a lone space, and `</s>` ends a "
    "sentence."
)


def token_legend(translator: Translator) -> str:
    smoothing = translator.model.data.label_smoothing
    cap = f"Label smoothing in training holds even a sure token near {1 - smoothing:g}. "
    return f"{cap if smoothing else ''}{PIECES}"
