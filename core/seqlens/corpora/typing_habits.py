"""What people type and corpora lack: brackets, addresses, emoji, and marks that are left out."""

import re
import unicodedata
from collections.abc import Sequence
from random import Random

from seqlens.corpora.corpus import Pair

_ENDING = re.compile(r" ?[.?!]*$")
_BRACKETS = ("()",) * 6 + ("[]", "[]", "{}")
_FACES = [chr(code) for code in range(0x1F600, 0x1F650)]
_PICTURES = [chr(code) for code in (*range(0x1F300, 0x1F5FF), *range(0x1F680, 0x1F6C6))]
_PICTURES += [chr(code) for code in (*range(0x1F910, 0x1F9FF), *range(0x2600, 0x27C0))]
_FAVOURITES = re.findall(r"\S+", "👍 🎉 🔥 🙏 😂 😊 ✨ 🥰 🤔 👋 ❤\ufe0f ❤ :) :( ;) :D <3")
_HOSTS = ("example", "gmail", "mail", "outlook", "school")
_DOMAINS = ("com", "com", "com", "org", "net", "edu", "fr", "io", "co.uk", "kr")


def with_brackets(pair: Pair, aside: Pair, rng: Random) -> Pair:
    """The pair with `aside` in brackets before its final mark; now and then, itself in brackets."""
    left, right = list(rng.choice(_BRACKETS))
    if rng.random() < 0.15:
        return f"{left}{pair[0]}{right}", f"{left}{pair[1]}{right}"
    source, target = (
        _ENDING.sub("", side) + f" {left}{_ENDING.sub('', inside)}{right}" + _ending(side)
        for side, inside in zip(pair, aside, strict=True)
    )
    return source, target


def with_emoji(pair: Pair, rng: Random) -> Pair:
    """The pair with the same emoji after both sides, or before them."""
    kinds = rng.choices((_FACES, _PICTURES, _FAVOURITES), k=rng.choice((1, 1, 1, 1, 2)))
    emoji, place = "".join(map(rng.choice, kinds)), rng.random()
    if place < 0.1:
        return f"{emoji} {pair[0]}", f"{emoji} {pair[1]}"
    source, target = (side.removesuffix(".") if place < 0.6 else side for side in pair)
    return f"{source} {emoji}", f"{target} {emoji}"


def new_address(words: Sequence[str], rng: Random) -> str:
    """An e-mail address, a web address, a handle or a tag, made of `words`."""
    first, second, third = (without_accents(word).lower() for word in rng.choices(words, k=3))
    host = f"{rng.choice((*_HOSTS, second, second, second))}.{rng.choice(_DOMAINS)}"
    user = rng.choice((first, first, f"{first}.{third}", f"{first}{rng.randrange(100)}"))
    sites = (f"www.{host}", host, f"https://{host}", f"https://www.{host}/{first}")
    return rng.choice((*[f"{user}@{host}"] * 5, *sites, f"@{first}", f"#{first}"))


def without_accents(text: str) -> str:
    parts = unicodedata.normalize("NFD", text.replace("œ", "oe"))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", parts))


def without_apostrophes(text: str, rng: Random) -> str:
    """The text without apostrophes: "dont" and "jai", or in French also "j ai"."""
    elided = re.sub(r"(?i)\b([cdjlmnst]|qu)['’]", r"\1 ", text) if rng.random() < 0.4 else text
    return re.sub(r"(?<=\w)['’](?=\w)", "", elided)


def without_commas(pair: Pair) -> Pair:
    """The pair with no commas or hyphens in its source, and a full stop for a final `!`."""
    source = re.sub(r"(?<=[^\W\d])(?:, |-)(?=[^\W\d])", " ", pair[0])
    if source.endswith("!") and pair[1].endswith("!"):
        return _ENDING.sub("", source) + ".", _ENDING.sub("", pair[1]) + "."
    return source, pair[1]


def _ending(sentence: str) -> str:
    return sentence[len(_ENDING.sub("", sentence)) :]
