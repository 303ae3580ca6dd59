"""Telling a question from a statement when its final mark is missing."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from unicodedata import east_asian_width

QUESTION_MARKS = ("?", "？")

_WORD = re.compile(r"-?\w+")
_CUES = 6
_MARGIN = 3  # sentences that a cue must put right, beyond those that it puts wrong


def learn_cues(sentences: Sequence[str]) -> dict[str, bool]:
    """Learn the cues that tell a question, as a decision list.

    A narrow cue ("do it") is kept only where it corrects a wide one ("do").
    """
    # People leave apostrophes out: "whats" must be a cue wherever "what's" is.
    sentences = [*sentences, *(re.sub("['’]", "", s) for s in sentences if re.search("['’]", s))]
    asks = [sentence.endswith(QUESTION_MARKS) for sentence in sentences]
    cues, guesses = list(map(_cues, sentences)), [False] * len(sentences)
    learnt: dict[str, bool] = {}
    for level in range(_CUES):
        gains: Counter[tuple[str, bool]] = Counter()
        for own, is_question, guess in zip(cues, asks, guesses, strict=True):
            gains[own[level], not guess] += 1 if guess != is_question else -1
        learnt |= {cue: says for (cue, says), gain in gains.items() if cue and gain >= _MARGIN}
        guesses = [learnt.get(own[level], guess) for own, guess in zip(cues, guesses, strict=True)]
    return dict(sorted(learnt.items()))


def is_question(sentence: str, learnt: Mapping[str, bool]) -> bool:
    """Whether a sentence asks, by the narrowest of its cues that was learnt."""
    return next((learnt[cue] for cue in reversed(_cues(sentence)) if cue in learnt), False)


def _cues(text: str) -> tuple[str, ...]:
    """A text's cues, widest first: a last syllable (Korean), a "-vous", the opening, a tag."""
    words = _WORD.findall(re.split(r"[.?!] ", text)[-1].lower())
    if not words:
        return ("",) * _CUES
    inverted = next((word for word in words[1:] if word.startswith("-")), "")
    openings = (" ".join(words[:n]) if len(words) >= n else "" for n in (1, 2, 3))
    tag = f", {' '.join(_WORD.findall(text.rpartition(',')[2].lower()))}" if "," in text else ""
    syllable = words[-1][-1] if east_asian_width(words[-1][-1]) == "W" else ""
    return syllable and f"…{syllable}", inverted and f"…{inverted}", *openings, tag
