"""Where a pair has the same name or number on both sides, so that another can take its place."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from seqlens.corpora.corpus import Pair

Span = tuple[int, int]

_CAPITALISED = re.compile(r"(?<![\w-])[A-ZÀ-Þ][a-zß-ÿ]{2,}(?![\w-])")
_NUMBER = re.compile(r"(?<![\w.,:/-])(?<!\d )(?:[2-9]|[1-9]\d{1,4})(?![A-Za-zÀ-ÿ\d/-]|[.,: ]\d)")
# Articles, and what else depends on the next word's gender or first sound: "l'Irak", "en Syrie".
_ARTICLE = re.compile(
    r"(?:\b(?:the|an?|le|la|les|une?|du|des|aux?|en|der|die|das|de[mn]|eine?) |\w['’])$", re.I
)
_SPELT_NUMBERS = [
    dict(zip(("en", "fr"), words.split("/"), strict=True))
    for words in (
        *("two/deux", "three/trois", "four/quatre", "five/cinq", "six/six", "seven/sept"),
        *("eight/huit", "nine/neuf", "ten/dix", "twelve/douze", "twenty/vingt"),
        *("thirty/trente", "forty/quarante", "fifty/cinquante"),
    )
]
_LARGER = "hundred|thousand|million|billion|third|quarter|cent|mille|milliard|tiers|quart|et un"
_PARTICLE = "(?=(?:[은는이가을를와과의도만]|에게서?|한테서?|랑|이랑|보다)?(?![가-힣]))"


class Slot(NamedTuple):
    """The characters of one name or number, on each side of a pair."""

    source: Span
    target: Span


def fill(pair: Pair, fillings: Mapping[Slot, Pair]) -> Pair:
    """The pair with new text in some of its slots."""
    sides = list(pair)
    for side in (0, 1):
        for slot in sorted(fillings, key=lambda slot: slot[side], reverse=True):
            start, stop = slot[side]
            sides[side] = sides[side][:start] + fillings[slot][side] + sides[side][stop:]
    return sides[0], sides[1]


def common_words(pairs: Sequence[Pair]) -> set[str]:
    """Capitalised words that are no names here: they often take an article, or lower case."""
    capitalised: Counter[str] = Counter()
    doubts: Counter[str] = Counter()
    for sentence in (side for pair in pairs for side in pair):
        doubts.update(word.capitalize() for word in sentence.split() if word.islower())
        for found in _CAPITALISED.finditer(sentence):
            capitalised[found[0]] += 1
            doubts[found[0]] += _follows_article(sentence, found.start())
    return {word for word, count in capitalised.items() if doubts[word] > count / 5}


def name_slots(pair: Pair, common: set[str]) -> list[Slot]:
    """Names that are spelt alike on both sides and follow no article."""
    source, target = (_free_names(side, common) for side in pair)
    return [Slot(span, target[word]) for word, span in source.items() if word in target]


def hangul_name_slots(
    pair: Pair, common: set[str], spellings: Mapping[str, Sequence[str]]
) -> list[Slot]:
    """Names in Latin letters in the source, with a known Korean spelling in the target."""
    slots: dict[Span, Slot] = {}
    for word, span in _free_names(pair[0], common).items():
        known = "|".join(spellings.get(word, ()))
        found = list(re.finditer(f"(?<![가-힣])(?:{known}){_PARTICLE}", pair[1])) if known else []
        if len(found) == 1:
            slots[found[0].span()] = Slot(span, found[0].span())
    return list(slots.values())


def number_slots(pair: Pair) -> list[Slot]:
    """Whole numbers from 2, which take a plural. Parts of times, dates and decimals stay."""
    source, target = (_unrepeated(_NUMBER.finditer(side)) for side in pair)
    return [Slot(span, target[number]) for number, span in source.items() if number in target]


def spelt_number_slots(pair: Pair, languages: tuple[str, str]) -> list[Slot]:
    """Numbers that are written in words, as most everyday sentences have them."""
    slots = []
    for number in _SPELT_NUMBERS if set(languages) == {"en", "fr"} else ():
        words = [number[language] for language in languages]
        if words[0] in pair[0] and words[1] in pair[1]:
            source, target = (
                _unrepeated(re.finditer(rf"(?<= ){word}(?= (?!{_LARGER}))", side)).get(word)
                for word, side in zip(words, pair, strict=True)
            )
            slots += [Slot(source, target)] if source and target else []
    return slots


def _free_names(sentence: str, common: set[str]) -> dict[str, Span]:
    return {
        word: span
        for word, span in _unrepeated(_CAPITALISED.finditer(sentence)).items()
        if word not in common and not _follows_article(sentence, span[0])
    }


def _follows_article(sentence: str, start: int) -> bool:
    return bool(_ARTICLE.search(sentence, max(0, start - 6), start))


def _unrepeated(matches: Iterable[re.Match[str]]) -> dict[str, Span]:
    """The span of each text that matches only once. Of two alike, neither can be paired."""
    spans: dict[str, Span | None] = {}
    for found in matches:
        spans[found[0]] = None if found[0] in spans else found.span()
    return {text: span for text, span in spans.items() if span}
