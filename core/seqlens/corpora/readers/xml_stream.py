"""XML parsed in steps, for the formats that hold a sentence and its translations in a unit."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from seqlens.errors import SeqlensError

_ROOTS = {"tmx", "xliff"}
_UNITS = {"tu", "trans-unit", "unit"}  # of TMX, XLIFF 1 and XLIFF 2
_CODES = {"bpt", "ept", "it", "ph", "ut"}  # inline elements that hold the original's markup
_BREAKS = {"lb", "pb", "cb", "br", "x-br", "x-lb", "x-tab"}  # types of markup that part words
_BREAK_CODE = re.compile(r"(?i)<br\b|\\(line|par|tab)\b")  # the same, in HTML and RTF
_MAX_DEPTH, _MAX_UNIT = 100, 100_000  # elements
_CHUNK = 1 << 20


def looks_like_xml(text: str) -> bool:
    return bool(re.match(r"(?i)\s*<(\?xml\s|!DOCTYPE\s|(tmx|xliff|html)[\s>])", text))


def stream_elements(name: str, text: str) -> Iterator[Element]:
    """Each unit as a tree, and each element outside the units with only its attributes."""
    builder = _UnitBuilder(name)
    parser, text = DefusedXMLParser(target=builder), text.lstrip()
    try:
        start, size = 0, _CHUNK
        while start < len(text):
            parser.feed(text[start : start + size])
            # The parser rereads an unfinished tag at each step, so steps that give nothing grow.
            start, size = start + size, _CHUNK if builder.ready else 2 * size
            yield from builder.ready
            builder.ready.clear()
        parser.close()
        yield from builder.ready
    except DefusedXmlException:
        raise SeqlensError(f"{name} defines XML entities, which are not read for safety.") from None
    except ParseError as error:
        raise SeqlensError(f"{name} is not valid XML: {error}.") from None


def inline_text(element: Element | None) -> str:
    """An element's text without its inline formatting. A line break becomes a space."""
    if element is None or element.get("mtype") == "x-sdl-deleted":
        return ""
    kind = element.get("ctype") or element.get("subType", "").removeprefix("xlf:")
    if kind.lower() in _BREAKS:
        return " "
    if element.tag in _CODES:
        code, kind = "".join(element.itertext()), element.get("type", "")
        return " " if kind.lower() in _BREAKS or _BREAK_CODE.search(code) else ""
    inner = (inline_text(child) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)


def language_code(language: str) -> str:
    return language.strip().lower().replace("_", "-")


def by_language(unit: dict[str, str]) -> dict[str, str]:
    """A unit's texts by language alone: en-US and en-GB share a column, unless it has both."""
    merged = {code.partition("-")[0]: text for code, text in unit.items()}
    return merged if len(merged) == len(unit) else unit


class _UnitBuilder:
    """Receives the parser's events, and builds a tree of one unit at a time."""

    def __init__(self, name: str) -> None:
        self.name, self.depth, self.size = name, 0, 0
        self.ready: list[Element] = []
        self.tree: TreeBuilder | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition("}")[2]  # without its namespace
        self.depth, self.size = self.depth + 1, self.size + 1 if self.tree else 0
        if self.depth == 1 and tag.lower() not in _ROOTS:
            raise SeqlensError(f"{self.name} is XML or HTML, but neither TMX nor XLIFF.")
        if self.depth > _MAX_DEPTH or self.size > _MAX_UNIT:
            raise SeqlensError(f"{self.name} is nested too deeply or widely to be a corpus.")
        if tag in _UNITS and self.tree is None:
            self.tree = TreeBuilder()
        if self.tree:
            self.tree.start(tag, attributes)
        else:
            self.ready.append(Element(tag, attributes))

    def data(self, text: str) -> None:
        if self.tree:
            self.tree.data(text)

    def end(self, tag: str) -> None:
        self.depth -= 1
        if self.tree and (element := self.tree.end(tag.rpartition("}")[2])).tag in _UNITS:
            self.tree = None
            self.ready.append(element)

    def close(self) -> None:
        """The parser asks for a result, but the units have been taken as they came."""
