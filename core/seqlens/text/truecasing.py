"""Truecasing: giving each word the case that it usually has in a body of text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Self

from seqlens.settings import Settings
from seqlens.text.sentences import ends_in_abbreviation

# An elided letter keeps its apostrophe, so that French "m'" and "M." are two words.
WORD = re.compile(r"\b[^\W\d_]['’](?=\w)|\w+")
_OPENING = re.compile(r"""(?:^\W*|[.?!…:]["”»)]* \W*|["“«(] ?| [-–—] )$""")
_SENTENCE_END = re.compile(r"""(?<!\.\w)[.?!]["”»)]* ["“«( ]*$""")
_LOOK_BACK = 16  # characters
_COMMON = 10  # sightings; a rarer word that is typed with a capital is more likely a name
_VARIANT_SHARE, _VARIANT_COUNT = 0.05, 20  # either makes a second form of a word acceptable
_MAX_WORDS = 100_000


class CaseTable(Settings):
    """The usual case of each word. Each field lists words between spaces."""

    common: str = ""  # in their usual form
    rare: str = ""
    variants: str = ""  # other forms that are right too: "Bill", "US"

    @classmethod
    def learn(cls, sentences: Iterable[str]) -> Self:
        inside: Counter[str] = Counter()
        opening: Counter[str] = Counter()
        for sentence in sentences:
            for found in WORD.finditer(sentence):
                (opening if _has_forced_capital(found) else inside)[found[0]] += 1
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        for word, count in inside.items():
            forms[word.lower()][word] = count
        totals = Counter({word: seen.total() for word, seen in forms.items()})
        for word, count in opening.most_common():
            # Seen only at the start, a frequent word is no name; of a rare one nothing is known.
            if word.lower() not in forms and count >= _COMMON:
                forms[word.lower()][word.lower() if word.istitle() else word] = count
            if word.lower() in forms:
                totals[word.lower()] += count
        kept = [(forms[w], total) for w, total in totals.most_common(_MAX_WORDS) if w != w.upper()]
        return cls(
            common=_listed(max(seen, key=seen.__getitem__) for seen, n in kept if n >= _COMMON),
            rare=_listed(max(seen, key=seen.__getitem__) for seen, n in kept if n < _COMMON),
            variants=_listed(form for seen, _ in kept for form in _variants(seen)),
        )

    def over(self, other: "CaseTable") -> "CaseTable":
        """Both tables. Where they disagree this one wins: Parliament writes "the House"."""
        usual, common = other.usual | self.usual, other._common | self._common
        losers = (form for word, form in other.usual.items() if usual[word] != form)
        return CaseTable(
            common=_listed(form for word, form in usual.items() if word in common),
            rare=_listed(form for word, form in usual.items() if word not in common),
            variants=_listed({*self._variants, *other._variants, *losers}),
        )

    @cached_property
    def usual(self) -> dict[str, str]:
        """Each word's usual form, by its lower case."""
        return {form.lower(): form for form in f"{self.common} {self.rare}".split()}

    def is_common(self, word: str) -> bool:
        return word.lower() in self._common

    def recase(self, text: str, *, capitalise: bool, careful: bool = False) -> str:
        """The text with each word in its usual case.

        `capitalise`: sentences begin with a capital. `careful`: a few capitals are meant.
        """
        words = WORD.findall(text)
        capitals = sum(not word[0].islower() for word in words)
        is_shouted = text.isupper() and any(self.usual.get(w.lower(), w) != w for w in words)
        is_headline = capitals == len(words) > 2 + careful
        is_uniform = is_shouted or is_headline or text.islower()  # so its case tells nothing
        trusted = careful and capitals <= max(3, 1 + len(words) // 2)

        def recased(found: re.Match[str]) -> str:
            word, start = found[0], found.start()
            if is_uniform:
                word = self.usual.get(word.lower(), word.capitalize() if is_shouted else word)
            elif not self._is_plausible(word, capitalise and (trusted or _is_opening(text, start))):
                word = self.usual[word.lower()]
            opens = start == first or (is_uniform and _follows_sentence(text, start))
            return word[0].upper() + word[1:] if capitalise and opens and word.islower() else word

        first = text.find(words[0]) if words else 0
        return WORD.sub(recased, text)

    def _is_plausible(self, word: str, is_trusted: bool) -> bool:
        usual = self.usual.get(word.lower(), word)
        if word == usual or word in self._variants:
            return True
        if not self.is_common(word):
            return is_trusted or not word.islower()
        return word.istitle() and usual.islower() and (is_trusted or len(word) == 1)

    @cached_property
    def _common(self) -> set[str]:
        return set(self.common.lower().split())

    @cached_property
    def _variants(self) -> set[str]:
        return set(self.variants.split())


def _variants(seen: Counter[str]) -> list[str]:
    enough = min(_VARIANT_COUNT, _VARIANT_SHARE * seen.total())
    usual = max(seen, key=seen.__getitem__)
    return [form for form, count in seen.items() if count >= enough and form != usual]


def _has_forced_capital(word: re.Match[str]) -> bool:
    if not word[0][0].isupper():
        return False
    text, start = word.string, word.start()
    return start == 0 or (_is_opening(text, start) and not ends_in_abbreviation(text, start))


def _is_opening(text: str, start: int) -> bool:
    """Whether a capital here may be due to the place alone."""
    return bool(_OPENING.search(text, max(0, start - _LOOK_BACK), start))


def _follows_sentence(text: str, start: int) -> bool:
    ended = _SENTENCE_END.search(text, max(0, start - _LOOK_BACK), start)
    return bool(ended) and not ends_in_abbreviation(text, start)


def _listed(words: Iterable[str]) -> str:
    return " ".join(sorted(words))
