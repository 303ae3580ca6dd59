"""Legends for tokens and their probabilities, which explain only the marks that are drawn."""

from collections.abc import Iterable

from seqlens.search.translator import Translator
from seqlens.text.subwords import END

_MARKS = {
    "·": "A leading · marks a piece that continues a word.",
    "␣": "␣ is a lone space.",
    "⋯": "⋯ is a part of a character that takes several tokens.",
    END: f"`{END}` ends a sentence.",
}


def pieces_legend(labels: Iterable[str]) -> str:
    """What the marks in these tokens' labels mean, in Markdown. It is empty if they have none."""
    drawn = set(labels)
    used = (mark for mark in _MARKS if any(label.startswith(mark) for label in drawn))
    return " ".join(_MARKS[mark] for mark in used)


def token_legend(translator: Translator, labels: Iterable[str]) -> str:
    """The legend of `labels`, after a note on label smoothing if the model was trained with it."""
    smoothing = translator.model.data.label_smoothing
    cap = f"Label smoothing in training holds even a sure token near {1 - smoothing:g}. "
    return f"{cap if smoothing else ''}{pieces_legend(labels)}"
