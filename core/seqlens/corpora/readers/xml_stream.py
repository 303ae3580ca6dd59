"""XML parsed in steps, for the formats that hold a sentence and its translations in a unit."""

import re
from collections.abc import Iterator
from typing import Protocol
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from seqlens.errors import SeqlensError

MAX_DEPTH = 100
# Inline elements that hold the original document's markup.
FORMATTING = {"bpt", "ept", "it", "ph", "ut"}
BREAKS = {"lb", "pb", "cb", "br", "x-br", "x-lb", "x-tab"}  # types of markup that part words
BREAK_CODE = re.compile(r"(?i)<br\b|\\(line|par|tab)\b")  # the same, in HTML and RTF
_CHUNK = 1 << 20


class Collector(Protocol):
    """Receives the parser's events, and gathers each unit as {language: text}."""

    units: list[dict[str, str]]


def looks_like_xml(text: str) -> bool:
    return bool(re.match(r"(?i)\s*<(\?xml\s|!DOCTYPE\s|(tmx|xliff|html)[\s>])", text))


def stream_units(name: str, text: str, collector: Collector) -> Iterator[dict[str, str]]:
    parser, text = DefusedXMLParser(target=collector), text.lstrip()
    try:
        start, size = 0, _CHUNK
        while start < len(text):
            parser.feed(text[start : start + size])
            # The parser rereads an unfinished tag at each step, so steps without a unit grow.
            start, size = start + size, _CHUNK if collector.units else 2 * size
            yield from collector.units
            collector.units.clear()
        parser.close()
        yield from collector.units
    except DefusedXmlException:
        raise SeqlensError(f"{name} defines XML entities, which are not read for safety.") from None
    except ParseError as error:
        raise SeqlensError(f"{name} is not valid XML: {error}.") from None


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def language_code(language: str) -> str:
    return language.strip().lower().replace("_", "-")


def by_language(unit: dict[str, str]) -> dict[str, str]:
    """en-US and en-GB share a column, unless one unit has both."""
    merged = {code.partition("-")[0]: text for code, text in unit.items()}
    return merged if len(merged) == len(unit) else unit
