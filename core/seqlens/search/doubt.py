"""Signs that a translation is wrong, from the model's own numbers and what it trained on."""

import math
import re
from collections.abc import Iterator

from seqlens.model.config import TrainingData
from seqlens.search.trace import Trace
from seqlens.text.addresses import ADDRESS
from seqlens.text.word_counts import WordCounts, bare_words
from seqlens.text.words import group_words

_UNSURE = math.log(0.3)  # a token's mean, for a model whose threshold nobody has measured
_NUMBER = re.compile(r"\d+(?:[.,]\d+| \d{3}\b)*")
_SPELT_OUT = 12  # a number up to this one may rightly become a word, or an hour of the afternoon
_IGNORED = 0.1  # of one step's attention, summed over the whole translation
_CONTENT = 5  # bytes: five letters, or two Korean syllables. Shorter words often have no match
_NAMED = 3  # words in a reason


def doubt(trace: Trace, data: TrainingData, counts: WordCounts | None) -> str | None:
    """One line on why the best hypothesis is probably wrong, or None."""
    source, target = data.languages
    translates = bool(source and target) and source != target  # a reply need repeat nothing
    if translates and (missing := _quoted(_not_carried_over(trace))):
        reason = f"it leaves out or changes {missing}"
    elif counts and (unseen := _quoted(_unseen_words(trace, counts))):
        reason = f"the model never saw {unseen} in training"
    elif translates and counts and (skipped := _quoted(_ignored_words(trace))):
        reason = f"the model hardly looked at {skipped}, and may have left it out"
    elif _is_unsure(trace, data):
        reason = f"the model is unsure of it, most of all at “{_weakest_word(trace)}”"
    else:
        return None
    return f"This translation may be wrong: {reason}."


def confidence(trace: Trace, data: TrainingData) -> float:
    """The summed log-probability, less what label smoothing takes from even a sure token."""
    return trace.best.logprob - len(trace.best.ids) * math.log1p(-data.label_smoothing)


def _is_unsure(trace: Trace, data: TrainingData) -> bool:
    usual = _UNSURE * len(trace.best.ids)
    return confidence(trace, data) < (usual if data.doubt_below is None else data.doubt_below)


def _not_carried_over(trace: Trace) -> Iterator[str]:
    """The source's addresses and numbers that the output lacks, whatever their separators."""
    yield from (address for address in ADDRESS.findall(trace.source) if address not in trace.text)
    written = {_digits(number) for number in _NUMBER.findall(trace.text)}
    written |= {str(int(n) - 12) for n in written if len(n) == 2}  # "3 p.m." is "15 h"
    for number in _NUMBER.findall(ADDRESS.sub("", trace.source)):
        is_small = number.isdecimal() and len(number) <= 2 and int(number) <= _SPELT_OUT
        is_hour = number.isdecimal() and len(number) == 2 and str(int(number) - 12) in written
        if _digits(number) not in written and not (is_hour or (is_small and not written)):
            yield from [number] if number.strip("0") else []  # "3:00" is "3 h"


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number).lstrip("0")


def _unseen_words(trace: Trace, counts: WordCounts) -> Iterator[str]:
    """The source's words that training never had, but for names that were copied.

    Korean joins endings to its words, so that a known word often comes in a new form.
    """
    written = set(bare_words(trace.text))
    for place, word in enumerate(re.findall(r"[^\W\d_]+", ADDRESS.sub("", trace.source))):
        is_name = word[0].isupper() and place > 0 and word.casefold() in written
        if word.lower() != word.upper() and not is_name and counts.count(word) == 0:
            yield word


def _ignored_words(trace: Trace) -> Iterator[str]:
    rows = (trace.best.attention or ())[:-1]
    for word in group_words(trace.source_tokens[:-1]) if rows else ():
        share = sum(sum(row[word.start : word.stop]) for row in rows)
        if word.text.isalpha() and len(word.text.encode()) >= _CONTENT and share < _IGNORED:
            yield word.text


def _weakest_word(trace: Trace) -> str:
    best = trace.best
    words = group_words(best.tokens)
    spelt = [word for word in words if word.text[0].isalnum()] or words
    return min(spelt, key=lambda word: sum(best.token_logprobs[word.start : word.stop])).text


def _quoted(words: Iterator[str]) -> str:
    return ", ".join(f"“{word}”" for word in list(dict.fromkeys(words))[:_NAMED])
