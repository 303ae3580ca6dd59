"""Localisation files in XLIFF 1 and 2."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from seqlens.corpora.readers.table import Findings, Table, from_records
from seqlens.corpora.readers.xml_stream import (
    by_language,
    inline_text,
    language_code,
    stream_elements,
)

_LANGUAGE_KEYS = ("source-language", "srcLang"), ("target-language", "trgLang")  # versions 1, 2
_UNTRANSLATED = {"new", "needs-translation", "initial"}


def looks_like_xliff(text: str) -> bool:
    root = r"(?:\s|<\?[^>]*>|<!DOCTYPE[^>]*>|<!--(?:(?!-->).)*-->)*<(?:\w+:)?xliff[\s>/]"
    return bool(re.match(root, text[: 1 << 16], re.DOTALL))


def read_xliff(name: str, text: str, found: Findings) -> Table:
    found.format = "XLIFF"
    return from_records(_records(stream_elements(name, text), found))


def _records(elements: Iterator[Element], found: Findings) -> Iterator[dict[str, str]]:
    languages = ["source", "target"]
    for element in elements:
        if element.tag in ("xliff", "file"):
            for side, (old_key, new_key) in enumerate(_LANGUAGE_KEYS):
                code = element.get(old_key) or element.get(new_key) or languages[side]
                languages[side] = language_code(code)
        elif element.tag in ("trans-unit", "unit"):
            codes = languages if len(set(languages)) == 2 else ["source", "target"]
            for source, target, state in _segments(element):
                # Tools fill a target that is still to be translated with a copy of its source.
                is_copy = source == target and state in _UNTRANSLATED
                if is_copy or element.get("translate") == "no":
                    found.dropped["untranslated entry"] += 1
                else:
                    yield by_language({codes[0]: source, codes[1]: target})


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
            for mid, source in sources.items():
                yield inline_text(source), inline_text(targets.get(mid)), state
        else:
            yield inline_text(part.find("source")), inline_text(target), state
