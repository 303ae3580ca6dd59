"""Translation memories (TMX), parsed as a stream."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from seqlens.corpora.readers.table import Findings, Table, from_records
from seqlens.errors import SeqlensError

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_FORMATTING = {"bpt", "ept", "it", "ph", "ut"}  # these hold the original document's markup
_BREAKS = {"lb", "pb", "cb", "br", "x-br", "x-lb", "x-tab"}  # types of markup that part words
_BREAK_CODE = re.compile(r"(?i)<br\b|\\(line|par|tab)\b")  # the same, in HTML and RTF
_CHUNK = 1 << 20


def looks_like_xml(text: str) -> bool:
    return bool(re.match(r"(?i)\s*<(\?xml\s|!DOCTYPE\s|tmx[\s>]|html[\s>])", text))


def read_tmx(name: str, text: str, found: Findings) -> Table:
    found.format = "TMX"
    return from_records(_units(name, text.lstrip()))


def _units(name: str, text: str) -> Iterator[dict[str, str]]:
    memory = _Memory(name)
    parser = DefusedXMLParser(target=memory)
    try:
        start, size = 0, _CHUNK
        while start < len(text):
            parser.feed(text[start : start + size])
            # The parser rereads an unfinished tag at each step, so steps without a unit grow.
            start, size = start + size, _CHUNK if memory.units else 2 * size
            yield from memory.take()
        parser.close()
        yield from memory.take()
    except DefusedXmlException:
        raise SeqlensError(f"{name} defines XML entities, which are not read for safety.") from None
    except ParseError as error:
        raise SeqlensError(f"{name} is not valid XML: {error}.") from None


class _Memory:
    """Receives the parser's events and collects each unit as {language: text}."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.units: list[dict[str, str]] = []
        self.unit: dict[str, str] = {}
        self.usual_source = self.source_language = self.language = ""
        self.segment: list[str] | None = None
        self.formatting = self.depth = 0
        self.code_tail = ""

    def take(self) -> list[dict[str, str]]:
        units, self.units = self.units, []
        return units

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        self.depth += 1
        if (self.depth == 1 and tag.lower() != "tmx") or self.depth > 100:
            raise SeqlensError(f"{self.name} is XML or HTML, but not a TMX translation memory.")
        if tag == "header":
            self.usual_source = _code(attributes.get("srclang", ""))
        elif tag == "tu":
            self.source_language = _code(attributes.get("srclang", self.usual_source))
        elif tag == "tuv":
            self.language = _code(attributes.get(_LANGUAGE) or attributes.get("lang", ""))
        elif tag == "seg":
            self.segment = []
        elif tag in _FORMATTING:
            self.formatting += 1
            if self.segment is not None and attributes.get("type", "").lower() in _BREAKS:
                self.segment.append(" ")

    def data(self, text: str) -> None:
        if self.segment is not None and not self.formatting:
            self.segment.append(text)
        elif self.segment is not None and _BREAK_CODE.search(self.code_tail + text):
            self.segment.append(" ")
        self.code_tail = text[-1:] if self.formatting else ""  # "&lt;" comes as a call of its own

    def end(self, tag: str) -> None:
        tag = tag.rpartition("}")[2]
        self.depth -= 1
        if tag == "seg":
            self.unit.setdefault(self.language, "".join(self.segment or ()))
            self.segment = None
        elif tag == "tu":
            self.units.append(self._by_language())
            self.unit = {}
        elif tag in _FORMATTING:
            self.formatting -= 1

    def close(self) -> None:
        """The parser asks for a result, but the units have been taken as they came."""

    def _by_language(self) -> dict[str, str]:
        """The source first. en-US and en-GB share a column, unless one unit has both."""
        source = self.source_language
        codes = sorted(self.unit, key=lambda code: (code != source, code[:2] != source[:2]))
        merged = {code.partition("-")[0]: self.unit[code] for code in codes}
        return merged if len(merged) == len(codes) else {code: self.unit[code] for code in codes}


def _code(language: str) -> str:
    return language.strip().lower().replace("_", "-")
