"""Decimals, prices and clock times, as English, French and Korean write them."""

import re
from random import Random

from seqlens.corpora.corpus import Pair
from seqlens.corpora.swaps import Slot

Languages = tuple[str, str]
LANGUAGES = {"en", "fr", "ko"}

_CURRENCIES = {"$": "달러", "€": "유로", "£": "파운드"}
_FIGURE = r"(?<![\w.,-])\d+(?:[., ]\d{2,3})*"
_COUNT = {
    "en": "two|three|four|five|six|seven|eight|nine|ten|eleven|twenty|thirty|fifty",
    "fr": "deux|trois|quatre|cinq|six|sept|huit|neuf|dix|onze|vingt|trente|cinquante",
}
_PRICE = {
    "en": rf"[$€£]{_FIGURE}(?!\w| \w+illion)"
    rf"|(?:{_FIGURE}|(?<= )(?:{_COUNT['en']})) (?:dollar|euro)s",
    "fr": rf"(?:{_FIGURE}|(?<= )(?:{_COUNT['fr']})) (?:[$€£]|(?:dollar|euro)s)|[$€£]{_FIGURE}",
    "ko": rf"{_FIGURE} ?(?:달러|유로|파운드)",
}
_TIME = {
    "en": rf"\b\d\d?:\d\d\b|(?<=at )(?:\d\d?|{_COUNT['en']})(?: o'clock|(?=[.?]$))",
    "fr": rf"\b\d\d? ?[h:] ?\d\d\b|(?<=à )(?:\d\d?|{_COUNT['fr']}) heures(?! (?:et|moins|\d))",
    "ko": r"\b\d\d?시 \d\d?분",
}
_HALF_DAY = re.compile(r"\b[ap]\.?m\b", re.I)  # French turns it into another hour


def swaps_for(pair: Pair, languages: Languages, rng: Random) -> dict[Slot, Pair]:
    """A new price and a new time, where each side has exactly one."""
    fillings = {}
    for patterns, new in ((_PRICE, new_price), (_TIME, new_time)):
        source, target = (
            [found.span() for found in re.finditer(patterns[language], side)]
            for language, side in zip(languages, pair, strict=True)
        )
        if len(source) == len(target) == 1 and not _HALF_DAY.search(" ".join(pair)):
            fillings[Slot(source[0], target[0])] = new(languages, rng)
    return fillings


def new_decimal(languages: Languages, rng: Random) -> Pair:
    """A number with a decimal point, or with its thousands set apart."""
    whole = rng.randrange(10 ** rng.choice((1, 1, 2, 2, 3)))
    plain = f"{whole}.{rng.randrange(100):02}"[: rng.choice((-1, None))]
    if rng.random() < 0.2:
        plain = f"{rng.randrange(10, 10**4) * rng.choice((100, 100, 1000, 101)):,}"
    return _localised(plain, languages[0]), _localised(plain, languages[1])


def new_price(languages: Languages, rng: Random) -> Pair:
    sign = rng.choice("$$$€€€£")
    cents = rng.choice(("", ".50", ".99", f".{rng.randrange(100):02}", f".{rng.randrange(100):02}"))
    plain = f"{rng.randrange(1, 10 ** rng.choice((1, 1, 2, 2, 2, 3, 3, 4))):,}{cents}"
    forms = {
        "en": [f"{sign}{plain}"] * 5 + [f"{plain}{sign}"],
        "fr": [f"{_localised(plain, 'fr')}{space}{sign}" for space in (" ", " ", "")],
        "ko": [f"{plain}{_CURRENCIES[sign]}"],
    }
    return rng.choice(forms[languages[0]]), forms[languages[1]][0]


def new_time(languages: Languages, rng: Random) -> Pair:
    hour = rng.randrange(1, rng.choice((13, 13, 24)))
    minute = rng.choice((15, 30, 45, rng.randrange(5, 60, 5), rng.randrange(1, 60)))
    forms = {
        "en": [f"{hour}:{minute:02}"],
        "fr": [f"{hour}{between}{minute:02}" for between in (" h ", "h", "h", ":")],
        "ko": [f"{hour}시 {minute}분"],
    }
    return rng.choice(forms[languages[0]]), forms[languages[1]][0]


def _localised(number: str, language: str) -> str:
    return number.translate(str.maketrans(",.", " ,")) if language == "fr" else number
