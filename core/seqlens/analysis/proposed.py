"""A translation that a user proposes, as the model would spell it."""

from seqlens.analysis.spellings import Fold, likely_spellings
from seqlens.corpora.typing_habits import without_accents
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from seqlens.text.cleaning import clean


def as_meant(translator: Translator, trace: Trace, translation: str) -> str:
    """A typed translation with the model's own case, apostrophes, spacing and final stop.

    It gets the case that the search gave it, or else the one that the model finds likeliest.
    """
    typed = clean(translation)
    if translator.as_typed:
        return typed
    texts = [h.text for h in trace.hypotheses + trace.outranked if h.finished]
    for text in texts:
        read = translator.read_translation(typed, like=text)
        if read.casefold() == translator.read_translation(text, like=text).casefold():
            return text
    read = translator.read_translation(typed, like=trace.text if texts else trace.source)
    return _likeliest(translator, trace, read, str.lower)


def with_accents(translator: Translator, trace: Trace, text: str) -> str | None:
    """The text with the accents that the model would add to it, if any."""
    accented = _likeliest(translator, trace, text, lambda t: without_accents(t.lower()))
    return accented if _count_accents(accented) > _count_accents(text) else None


def _count_accents(text: str) -> int:
    return sum(letter != without_accents(letter) for letter in text)


def _likeliest(translator: Translator, trace: Trace, text: str, fold: Fold) -> str:
    """The likeliest of the texts that `fold` makes equal to this one."""
    network, target = translator.model.network, translator.model.target
    limit = 2 * len(translator.encode_target(text.lower()).ids) + 2
    found = likely_spellings(network, target, trace.source_ids, text, limit, fold)
    return target.decode(max(found)[1]) if found else text
