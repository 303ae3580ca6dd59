"""Data augmentation: training pairs varied afresh in every epoch."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from random import Random

from pydantic import Field

from seqlens.corpora import amounts, swaps, typing_habits
from seqlens.corpora.corpus import Pair
from seqlens.corpora.glossary import mine_glossary
from seqlens.corpora.names import ending, hangul_names, latin_names
from seqlens.corpora.splits import key
from seqlens.corpora.swaps import Slot
from seqlens.settings import Settings
from seqlens.text.addresses import ADDRESS
from seqlens.text.scripts import main_script

_FINAL_STOP = re.compile(r"(?<=\w) ?[.?!]$")
_FULL_NAMES = 0.3  # the share of new names that have two words
_LONG_WORD = 20  # characters
_DIGITS = (1, 2, 2, 3, 3, 4, 4, 5, 5)  # lengths of new numbers


class Augment(Settings):
    """The chance of each change to a pair, in each epoch."""

    swap_names: float = Field(default=0.0, ge=0, le=1)  # for others, on both sides
    swap_numbers: float = Field(default=0.0, ge=0, le=1)
    drop_stop: float = Field(default=0.0, ge=0, le=1)  # from the source
    lower_case: float = Field(default=0.0, ge=0, le=1)  # the source
    lone_words: float = Field(default=0.0, ge=0, le=1)  # one-word pairs added, for each pair
    lone_names: float = Field(default=0.0, ge=0, le=1)
    lone_numbers: float = Field(default=0.0, ge=0, le=1)
    swap_amounts: float = Field(default=0.0, ge=0, le=1)  # prices and clock times
    decimals: float = Field(default=0.0, ge=0, le=1)  # of the new numbers
    addresses: float = Field(default=0.0, ge=0, le=1)  # of the new names
    brackets: float = Field(default=0.0, ge=0, le=1)
    emoji: float = Field(default=0.0, ge=0, le=1)
    drop_apostrophes: float = Field(default=0.0, ge=0, le=1)  # from the source
    drop_accents: float = Field(default=0.0, ge=0, le=1)
    drop_commas: float = Field(default=0.0, ge=0, le=1)  # and hyphens

    @property
    def needs_names(self) -> bool:
        return bool(self.swap_names or self.lone_names or self.addresses)


class Augmenter:
    """Varies the pairs of one training set, at the rates of an `Augment`."""

    def __init__(
        self,
        rates: Augment,
        pairs: Sequence[Pair],
        languages: tuple[str, str],
        can_spell: Callable[[Pair], bool],
    ) -> None:
        self.rates, self.pairs, self.languages, self.can_spell = rates, pairs, languages, can_spell
        sample = pairs[:: len(pairs) // 200 + 1]
        scripts = [main_script(" ".join(side)) for side in zip(*sample, strict=True)]
        self._knows_amounts = set(languages) <= amounts.LANGUAGES
        self._hangul_side = scripts.index("Hangul") if "Hangul" in scripts else None

    def vary(self, pair: Pair, rng: Random) -> Pair:
        if self._knows_amounts and _happens(self.rates.swap_amounts, rng):
            fillings = amounts.swaps_for(pair, self.languages, rng)
            if fillings:
                return self._as_typed(swaps.fill(pair, fillings), rng)
        fillings = {}
        if rng.random() < self.rates.swap_names:
            fillings |= {slot: self._name_for(pair, slot, rng) for slot in self._name_slots(pair)}
        if rng.random() < self.rates.swap_numbers:
            slots = swaps.number_slots(pair) or swaps.spelt_number_slots(pair, self.languages)
            fillings |= {slot: self._new_number(rng) for slot in slots}
        return self._as_typed(swaps.fill(pair, fillings) if fillings else pair, rng)

    def lone_pairs(self, count: int, rng: Random) -> list[Pair]:
        """Words, names and numbers as whole sentences, for an epoch of `count` pairs.

        A model that has only seen sentences pads a single word out to one.
        """
        words, names = round(count * self.rates.lone_words), round(count * self.rates.lone_names)
        drawn = rng.choices(self._glossary, k=words) if words and self._glossary else []
        if names and self._names:
            drawn += [self._new_name(self._names, rng) for _ in range(names)]
        drawn += [self._lone_number(rng) for _ in range(round(count * self.rates.lone_numbers))]
        return [(_as_sentence(source), _as_sentence(target)) for source, target in drawn]

    def _as_typed(self, pair: Pair, rng: Random) -> Pair:
        rates = self.rates
        if _happens(rates.drop_commas, rng):
            pair = typing_habits.without_commas(pair)
        if _happens(rates.brackets, rng):
            pair = typing_habits.with_brackets(pair, self._aside(rng), rng)
        source, target = typing_habits.with_emoji(pair, rng) if _happens(rates.emoji, rng) else pair
        if _happens(rates.drop_apostrophes, rng):
            source = typing_habits.without_apostrophes(source, rng)
        if _happens(rates.drop_accents, rng):
            source = typing_habits.without_accents(source)
        if rng.random() < rates.drop_stop:
            source = _FINAL_STOP.sub("", source)
        return source.lower() if rng.random() < rates.lower_case else source, target

    def _aside(self, rng: Random) -> Pair:
        """A number, a word or a short sentence, to stand in brackets."""
        kind = rng.random()
        if kind < 0.2:
            return self._lone_number(rng)
        if kind < 0.45 and self._glossary:
            return rng.choice(self._glossary)
        source, target = min(rng.choices(self.pairs, k=4), key=lambda pair: len(pair[0]))
        return self._uncapitalised(source), self._uncapitalised(target)

    def _uncapitalised(self, sentence: str) -> str:
        first = re.split(r"\W", sentence)[0]
        is_word = first in self._common or (len(first) < 3 and first != "I")
        return sentence[0].lower() + sentence[1:] if is_word else sentence

    def _new_number(self, rng: Random) -> Pair:
        if self._knows_amounts and _happens(self.rates.decimals, rng):
            return amounts.new_decimal(self.languages, rng)
        digits = rng.choice(_DIGITS)
        number = str(rng.randrange(max(2, 10 ** (digits - 1)), 10**digits))
        return number, number

    def _lone_number(self, rng: Random) -> Pair:
        if self._knows_amounts and _happens(self.rates.swap_amounts / 4, rng):
            return rng.choice((amounts.new_price, amounts.new_time))(self.languages, rng)
        return self._new_number(rng)

    def _name_slots(self, pair: Pair) -> list[Slot]:
        if self._hangul_side is None:
            return swaps.name_slots(pair, self._common)
        if self._hangul_side == 1:
            return swaps.hangul_name_slots(pair, self._common, self._spellings)
        slots = swaps.hangul_name_slots((pair[1], pair[0]), self._common, self._spellings)
        return [Slot(slot.target, slot.source) for slot in slots]

    def _name_for(self, pair: Pair, slot: Slot, rng: Random) -> Pair:
        old = pair[0][slice(*slot.source)], pair[1][slice(*slot.target)]
        side = self._hangul_side
        last_words = self._names if side is None else self._by_ending[ending(old[side])]
        return self._new_name(last_words, rng) if last_words else old

    def _new_name(self, last_words: Sequence[Pair], rng: Random) -> Pair:
        if _happens(self.rates.addresses, rng):
            address = typing_habits.new_address(self._address_words, rng)
            return address, address
        last = rng.choice(last_words)
        if rng.random() >= _FULL_NAMES:
            return last
        first = rng.choice(self._names)
        return f"{first[0]} {last[0]}", f"{first[1]} {last[1]}"

    @cached_property
    def _names(self) -> list[Pair]:
        if self._hangul_side is None:
            names = [(word, word) for word in latin_names("train")]
        else:
            names = [name if self._hangul_side else (name[1], name[0]) for name in hangul_names()]
        return list(filter(self.can_spell, names))

    @cached_property
    def _address_words(self) -> list[str]:
        words = (word for pair in self._glossary for word in pair)
        return [w for w in (*latin_names("train")[::8], *words) if w.isascii() and w.isalpha()]

    @cached_property
    def _by_ending(self) -> dict[str, list[Pair]]:
        names: dict[str, list[Pair]] = defaultdict(list)
        for name in self._names:
            names[ending(name[self._hangul_side or 0])].append(name)
        return names

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings = defaultdict(list)
        for latin, hangul in hangul_names():
            spellings[latin].append(hangul)
        return spellings

    @cached_property
    def _common(self) -> set[str]:
        return swaps.common_words(self.pairs)

    @cached_property
    def _glossary(self) -> list[Pair]:
        """The pairs of single words: the corpus's one-word sentences, and then mined words."""
        short = (_without_stops(pair) for pair in self.pairs if len(pair[0]) < _LONG_WORD)
        alone = [pair for pair in dict.fromkeys(short) if pair[0].isalpha() and pair[1]]
        known = {key(source) for source, _ in alone}
        mined = (words for words in mine_glossary(self.pairs) if key(words[0]) not in known)
        return list(filter(self.can_spell, [*alone, *mined]))


def _without_stops(pair: Pair) -> Pair:
    return _FINAL_STOP.sub("", pair[0]), _FINAL_STOP.sub("", pair[1])


def _happens(chance: float, rng: Random) -> bool:
    """Whether a chance comes up. At 0 it draws nothing, so that older runs resume alike."""
    return chance > 0 and rng.random() < chance


def _as_sentence(words: str) -> str:
    """The words with a capital and a full stop, as tidying gives them. An address stays."""
    return words if ADDRESS.fullmatch(words) else f"{words[0].upper()}{words[1:]}."
