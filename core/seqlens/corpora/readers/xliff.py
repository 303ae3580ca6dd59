"""Localisation files in XLIFF 1 and 2."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder

from seqlens.corpora.readers.table import Findings, Table, from_records
from seqlens.corpora.readers.xml_stream import (
    BREAK_CODE,
    BREAKS,
    FORMATTING,
    MAX_DEPTH,
    by_language,
    language_code,
    local_name,
    stream_units,
)
from seqlens.errors import SeqlensError

_UNITS = {"trans-unit", "unit"}
_LANGUAGE_KEYS = ("source-language", "srcLang"), ("target-language", "trgLang")  # versions 1, 2
_UNTRANSLATED = {"new", "needs-translation", "initial"}


def looks_like_xliff(text: str) -> bool:
    root = r"(?:\s|<\?[^>]*>|<!DOCTYPE[^>]*>|<!--(?:(?!-->).)*-->)*<(?:\w+:)?xliff[\s>/]"
    return bool(re.match(root, text[: 1 << 16], re.DOTALL))


def read_xliff(name: str, text: str, found: Findings) -> Table:
    found.format = "XLIFF"
    return from_records(stream_units(name, text, _Document(name, found)))


class _Document:
    """Receives the parser's events, and builds a tree of one unit at a time."""

    def __init__(self, name: str, found: Findings) -> None:
        self.name, self.found, self.depth = name, found, 0
        self.units: list[dict[str, str]] = []
        self.languages = ["source", "target"]
        self.tree: TreeBuilder | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = local_name(tag)
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise SeqlensError(f"{self.name} is nested too deeply to be a corpus.")
        if tag in ("xliff", "file"):
            for side, keys in enumerate(_LANGUAGE_KEYS):
                code = attributes.get(keys[0]) or attributes.get(keys[1])
                self.languages[side] = language_code(code or self.languages[side])
        if tag in _UNITS and self.tree is None:
            self.tree = TreeBuilder()
        if self.tree:
            self.tree.start(tag, attributes)

    def data(self, text: str) -> None:
        if self.tree:
            self.tree.data(text)

    def end(self, tag: str) -> None:
        self.depth -= 1
        if self.tree and (element := self.tree.end(local_name(tag))).tag in _UNITS:
            self.tree = None
            self._take(element)

    def close(self) -> None:
        """The parser asks for a result, but the units have been taken as they came."""

    def _take(self, unit: Element) -> None:
        codes = self.languages if len(set(self.languages)) == 2 else ["source", "target"]
        for source, target, state in _segments(unit):
            # Tools fill a target that is still to be translated with a copy of its source.
            if unit.get("translate") == "no" or (source == target and state in _UNTRANSLATED):
                self.found.dropped["untranslated entry"] += 1
            else:
                self.units.append(by_language({codes[0]: source, codes[1]: target}))


def _segments(unit: Element) -> Iterator[tuple[str, str, str | None]]:
    """Each source with its target and its state. Suggestions and notes lie deeper, unread."""
    for part in unit.findall("segment") or [unit]:
        target = part.find("target")
        state = (part if target is None else target).get("state", part.get("state"))
        sources, targets = (
            {mark.get("mid"): mark for mark in part.iterfind(f"{side}//mrk[@mtype='seg']")}
            for side in ("seg-source", "target")
        )
        if sources and targets:  # XLIFF 1 marks the sentences within a paragraph
            yield from ((_text(sources[mid]), _text(targets.get(mid)), state) for mid in sources)
        else:
            yield _text(part.find("source")), _text(target), state


def _text(element: Element | None) -> str:
    """Without inline formatting; a line break is a space."""
    if element is None or element.get("mtype") == "x-sdl-deleted":
        return ""
    kind = element.get("ctype") or element.get("subType", "").removeprefix("xlf:")
    if kind.lower() in BREAKS:
        return " "
    if element.tag in FORMATTING:
        return " " * bool(BREAK_CODE.search(element.text or ""))
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
