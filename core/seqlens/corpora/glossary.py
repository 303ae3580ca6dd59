"""A glossary mined from sentence pairs: the words that nearly always come together."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from seqlens.corpora.corpus import Pair

_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_ELISION = re.compile(r"\b(?:[cdjlmnst]|qu)['’]")  # French "l'eau" is the word "eau"
_PARTICLES = "은는이가을를의에"
_MAX_PAIRS, _MAX_WORDS = 250_000, 16  # bound the table of words seen together
_MIN_TOGETHER, _MIN_DICE = 3, 0.25
_RIVAL = 0.7  # a runner-up this close is the other half of a phrase, as in "s'il vous plaît"


def mine_glossary(pairs: Sequence[Pair]) -> list[Pair]:
    """Lower-case words that are each other's best match by the Dice coefficient."""
    short = [pair for pair in pairs if max(side.count(" ") for side in pair) < _MAX_WORDS]
    short = short[:: len(short) // _MAX_PAIRS + 1]
    if not short:
        return []
    sources, source_ids = _number([pair[0] for pair in short])
    targets, target_ids = _number([pair[1] for pair in short])
    best_source: dict[int, int] = {}
    matches: dict[int, list[tuple[float, int]]] = {}
    for dice, source, target in _ranked(source_ids, target_ids, len(targets)):
        best_source.setdefault(target, source)
        matches.setdefault(source, []).append((dice, target))
    return sorted(
        (sources[source], targets[found[0][1]])
        for source, found in matches.items()
        if best_source[found[0][1]] == source and _is_clear([(d, targets[t]) for d, t in found])
    )


def _number(sentences: Sequence[str]) -> tuple[list[str], list[NDArray[np.int64]]]:
    split = [_WORD.findall(_ELISION.sub("", sentence.lower())) for sentence in sentences]
    nouns = _korean_nouns({word for words in split for word in words})
    numbers: dict[str, int] = {}
    rows = []
    for sentence in split:
        words = dict.fromkeys(nouns.get(word, word) for word in sentence)
        rows.append(np.array([numbers.setdefault(w, len(numbers)) for w in words], np.int64))
    return list(numbers), rows


def _korean_nouns(words: set[str]) -> dict[str, str]:
    """The noun in a word that ends in a particle. A noun is what occurs with several."""
    inflected = [word for word in words if len(word) > 1 and word[-1] in _PARTICLES]
    particles = Counter(word[:-1] for word in inflected)
    return {w: w[:-1] for w in inflected if particles[w[:-1]] + (w[:-1] in words) >= 3}


def _ranked(
    sources: list[NDArray[np.int64]], targets: list[NDArray[np.int64]], size: int
) -> list[tuple[float, int, int]]:
    """The Dice coefficient, source word and target word of each match, the best first."""
    codes = [(a[:, None] * size + b).ravel() for a, b in zip(sources, targets, strict=True)]
    seen, together = np.unique(np.concatenate(codes), return_counts=True)
    source, target = np.divmod(seen, max(size, 1))
    alone = [np.bincount(np.concatenate(rows)) for rows in (sources, targets)]
    dice = 2 * together / (alone[0][source] + alone[1][target])
    kept = np.flatnonzero((together >= _MIN_TOGETHER) & (dice >= _RIVAL * _MIN_DICE))
    order = kept[np.argsort(-dice[kept], kind="stable")]
    return [(float(dice[i]), int(source[i]), int(target[i])) for i in order]


def _is_clear(matches: list[tuple[float, str]]) -> bool:
    """Whether the best match has no close rival. "heureuse" is no rival of "heureux"."""
    (best, word), *others = matches
    stem = word[: max(1, len(word) // 2)]
    rivals = (other for dice, other in others if dice > _RIVAL * best)
    return best >= _MIN_DICE and all(rival.startswith(stem) for rival in rivals)
