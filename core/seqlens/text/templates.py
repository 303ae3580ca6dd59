"""Templates such as "The {doctor|nurse} is here.", which stand for a sentence for each choice."""

import math
import re
from collections.abc import Iterable
from itertools import product

from seqlens.errors import SeqlensError
from seqlens.text.cleaning import clean

_CHOICE = re.compile(r"(?<!\\)\{([^{}|]*(?:\|[^{}|]*)+)\}")


def expand(templates: Iterable[str], most: int) -> list[str]:
    """Every sentence, the last choice varying fastest. They are counted before any is made."""
    parsed = [_parts(template) for template in templates if clean(template)]
    count = sum(math.prod(map(len, parts)) for parts in parsed)
    if count > most:
        amount = f"{count:,}" if count < 10**9 else "over a billion"
        raise SeqlensError(f"This makes {amount} sentences; the limit is {most}.")
    made = ("".join(words).replace("\\{", "{") for parts in parsed for words in product(*parts))
    return list(filter(None, map(clean, made)))


def escaped(sentence: str) -> str:
    """The template that stands for this sentence alone."""
    return sentence.replace("{", "\\{")


def _parts(template: str) -> list[list[str]]:
    """Fixed text and choices, in turn."""
    parts = enumerate(_CHOICE.split(template))
    return [part.split("|") if i % 2 else [part] for i, part in parts]
