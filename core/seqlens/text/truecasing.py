"""Truecasing: giving each word the case that it usually has in a body of text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Self

from seqlens.settings import Settings
from seqlens.text.sentences import sentence_starts

# An elided letter keeps its apostrophe, so that French "m'" and "M." are two words.
WORD = re.compile(r"\b[^\W\d_]['’](?=\w)|\w+")
_OPENING = re.compile(r"""(?:^\W*|[.?!…:]["”»)]* \W*|["“«(] ?| [-–—] )$""")
_PAIR = re.compile(r"(\w+)(?= (\w+)|)")  # a word, with a look at the next
_TRIPLE = re.compile(r"(\b[^\W\d_]['’]|\b\w+(?= ))(?= ?(\w+) (\w+))")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|St|Mt|Mme|Mlle|[A-HJ-Z])\. $")  # a name follows
_LOOK_BACK = 16  # characters
_COMMON = 10  # sightings; a rarer word that is typed with a capital is more likely a name
_VARIANT_SHARE, _VARIANT_COUNT = 0.05, 20  # either makes a second form of a word acceptable
_PHRASE_COUNT, _USUALLY = 3, 3  # sightings with capitals; and how many for each one without
_MAX_WORDS = 100_000


class CaseTable(Settings):
    """The usual case of each word. Each field lists words between spaces."""

    common: str = ""  # in their usual form
    rare: str = ""
    variants: str = ""  # other forms that are right too: "Bill", "US"
    phrases: str = ""  # two words that have capitals together: "new_york"
    name_cues: str = ""  # two words that a name follows: "name_is"

    @classmethod
    def learn(cls, sentences: Iterable[str]) -> Self:
        inside: Counter[str] = Counter()
        opening: Counter[str] = Counter()
        pairs: Counter[tuple[str, bool]] = Counter()  # with whether the capitals were there
        cues: Counter[tuple[str, bool]] = Counter()
        for sentence in sentences:
            for found in WORD.finditer(sentence):
                (opening if _has_forced_capital(found) else inside)[found[0]] += 1
            for before, first, second in _TRIPLE.findall(sentence):
                pairs[f"{first}_{second}".lower(), first.istitle() and second.istitle()] += 1
                cues[f"{before}_{first}".lower(), second.istitle() and second != "I"] += 1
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
            phrases=_listed(p for p in _usually(pairs, _PHRASE_COUNT) if "i" not in p.split("_")),
            name_cues=_listed(_usually(cues, _COMMON)),
        )

    def over(self, other: "CaseTable") -> "CaseTable":
        """Both tables merged. Where they disagree this one wins: Parliament writes "the House"."""
        usual, common = other.usual | self.usual, other._common | self._common
        losers = (form for form in other.common.split() if usual[form.lower()] != form)
        return CaseTable(
            common=_listed(form for word, form in usual.items() if word in common),
            rare=_listed(form for word, form in usual.items() if word not in common),
            variants=_listed({*self._variants, *other._variants, *losers}),
            phrases=_listed(self._phrases | other._phrases),
            name_cues=_listed(self._name_cues | other._name_cues),
        )

    @cached_property
    def usual(self) -> dict[str, str]:
        """Each word's usual form, by its lower case."""
        return {form.lower(): form for form in f"{self.common} {self.rare}".split()}

    def is_common(self, word: str) -> bool:
        return word.lower() in self._common

    def recase(self, text: str, *, capitalise: bool, careful: bool = False) -> str:
        """The text with the capitals that it lacks.

        It loses capitals only if every word has them. `capitalise`: sentences begin with a capital.
        `careful`: this one was typed with its first capital and its stop.
        """
        words = WORD.findall(text)
        is_shouted = text.isupper() and any(self.usual.get(w.lower(), w) != w for w in words)
        is_headline = not is_shouted and self._is_headline(words, careful)
        starts = sentence_starts(text) if capitalise else []
        openers = {found.start() for start in starts if (found := WORD.search(text, start))}

        def recased(found: re.Match[str]) -> str:
            word = found[0]
            if is_shouted:
                word = self.usual.get(word.lower(), word.capitalize())
            elif word.istitle() and (is_headline or not (capitalise or found.start())):
                word = self.usual.get(word.lower(), word)
            elif word.islower() and (text.islower() or word not in self._variants):
                word = self.usual.get(word, word) if self._may_raise(word, careful) else word
            may_be_name = word.islower() and not (careful and self.is_common(word))
            is_name = may_be_name and self._is_name(word, text, found.start())
            needs_capital = is_name or (found.start() in openers and word.islower())
            return word[0].upper() + word[1:] if needs_capital else word

        # Someone who gives a name its capital has left none out of it.
        knows_names = careful and any(word.istitle() and word != "I" for word in words[1:])
        text = WORD.sub(recased, text)
        return text if knows_names else _PAIR.sub(self._as_phrase, text)

    def _may_raise(self, word: str, careful: bool) -> bool:
        """Whether a word may gain a capital. Typed with care, a rare name is another word."""
        return self.is_common(word) or not careful

    def _is_headline(self, words: list[str], careful: bool) -> bool:
        """Whether every word has a capital, even a short one such as "Is", which names lack."""
        small = (w for w in words[1:] if len(w) < 4 and w.istitle() and self.is_common(w))
        has_small = any(self.usual[word.lower()].islower() for word in small)
        return has_small and len(words) > 2 + careful and not any(w[0].islower() for w in words)

    def _is_name(self, word: str, text: str, start: int) -> bool:
        """Whether a word that could be a name stands where names do, as after "name is"."""
        could_be = not self.is_common(word) or word.capitalize() in self._variants
        return could_be and _cue(text, start) in self._name_cues

    def _as_phrase(self, found: re.Match[str]) -> str:
        """A word, with a capital if it forms one name with its neighbour, as in "New York"."""
        before = WORD.findall(found.string, max(0, found.start() - _LOOK_BACK), found.start())[-1:]
        pairs = f"{found[1]}_{found[2]}", "_".join([*before, found[1]])
        is_phrase = len(found[0]) > 1 and any(self._is_phrase(pair.lower()) for pair in pairs)
        return found[0].capitalize() if is_phrase and found[0].islower() else found[0]

    def _is_phrase(self, pair: str) -> bool:
        """Whether two words are one name. One must be a name itself, which "The Thief" lacks."""
        forms = (self.usual.get(word, word) for word in pair.split("_"))
        return pair in self._phrases and any(form.istitle() for form in forms)

    @cached_property
    def _phrases(self) -> set[str]:
        return set(self.phrases.split())

    @cached_property
    def _name_cues(self) -> set[str]:
        return set(self.name_cues.split())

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
    span = max(0, start - _LOOK_BACK), start
    return start == 0 or bool(_OPENING.search(text, *span) and not _TITLE.search(text, *span))


def _cue(text: str, start: int) -> str:
    """The two words before a place."""
    before = WORD.findall(text, max(0, start - 2 * _LOOK_BACK), start)[-2:]
    return "_".join(before).lower() if len(before) == 2 and text[start - 2].isalpha() else ""


def _usually(seen: Counter[tuple[str, bool]], least: int) -> Iterator[str]:
    """The keys that came with capitals at least this often, and seldom without."""
    often = (key for (key, has), count in seen.items() if key and has and count >= least)
    return (key for key in often if seen[key, True] >= _USUALLY * seen[key, False])


def _listed(words: Iterable[str]) -> str:
    return " ".join(sorted(words))
