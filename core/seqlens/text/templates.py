"""Templates such as "The {doctor|nurse} is here.", which stand for a sentence for each choice."""

import math
import re
from collections.abc import Iterable
from itertools import product

from seqlens.errors import SeqlensError
from seqlens.text.cleaning import clean

_CHOICE = re.compile(r"(?<!\\)\{([^{}|]*(?:\|[^{}|]*)+)(?<!\\)\}")
_PLAIN = re.compile(r"\\\{[^{}]*\}|\{[^{}|]*\}|\\[{}]")  # escaped braces, or a pair with no choice
_ESCAPE = re.compile(r"\\(?=[{}])")
_QUOTED = 30  # characters beside a brace that an error repeats


def expand(templates: Iterable[str], most: int) -> list[str]:
    """The sentences of the templates, the last choice varying fastest. Too many are refused."""
    parsed = [_parts(template) for template in templates if clean(template)]
    count = sum(math.prod(map(len, parts)) for parts in parsed)
    if count > most:
        amount = f"{count:,}" if count < 10**9 else "over a billion"
        raise SeqlensError(f"This makes {amount} sentences; the limit is {most}.")
    made = (_ESCAPE.sub("", "".join(words)) for parts in parsed for words in product(*parts))
    return list(filter(None, map(clean, made)))


def escaped(sentence: str) -> str:
    """The template that stands for this sentence alone."""
    return re.sub(r"[{}]", r"\\\g<0>", sentence)


def _parts(template: str) -> list[list[str]]:
    """A template's fixed text and its choices, in turn."""
    _check_braces(template)
    parts = enumerate(_CHOICE.split(template))
    return [part.split("|") if i % 2 else [part] for i, part in parts]


def _check_braces(template: str) -> None:
    """Refuse a brace that is left over, since it would be translated as if it were a word."""
    rest = template
    for pattern in (_CHOICE, _PLAIN):
        rest = pattern.sub(lambda found: "|" * len(found[0]), rest)
    opening, closing = rest.find("{"), rest.find("}")
    if opening >= 0 and not 0 <= closing < opening:
        fault = "has braces inside it" if closing > opening else "is never closed"
        raise SeqlensError(
            f"The {{ of “{template[opening:][:_QUOTED]}” {fault}. "
            "Write a choice as {cat|dog}, or a plain brace as \\{."
        )
    if closing >= 0:
        raise SeqlensError(
            f"The }} of “{template[: closing + 1][-_QUOTED:]}” is never opened. "
            "Write a choice as {cat|dog}, or a plain brace as \\}."
        )
