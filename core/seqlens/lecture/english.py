"""English beside French words, for a reader who knows no French."""

from collections.abc import Sequence

import numpy as np

from seqlens.search.translator import Translator
from seqlens.text.subwords import END
from seqlens.text.words import group_words, spaced_words

BACK = "fr-en"

_SURE = 0.55  # of an English word's attention; a gloss that is less sure is left out
_MAX_TOKENS = 100


def word_glosses(back: Translator, tokens: Sequence[str]) -> list[str]:
    """For each token, the words of the translation back that look at the word which it begins.

    Words translated one at a time would often be wrong, for want of their context.
    """
    words = [word for word in group_words(tokens[:_MAX_TOKENS]) if word.text != END]
    if not any(word.text[0].isalpha() for word in words):
        return [""] * len(tokens)
    text = " ".join(word.text for word in words)
    best = back.translate(text, beam=1, as_typed=True).best
    spans, attention = spaced_words(text, back.model.source.encode), np.array(best.attention)
    glosses: list[list[str]] = [[] for _ in tokens]
    for english in group_words(best.tokens):
        row = attention[english.start : english.stop].mean(0)
        for word, span in zip(words, spans, strict=False):
            is_word = english.text[0].isalpha() and word.text[0].isalpha()
            if is_word and row[span.start : span.stop].sum() >= _SURE:
                glosses[word.start].append(english.text)
    return [" ".join(dict.fromkeys(gloss)) for gloss in glosses]
