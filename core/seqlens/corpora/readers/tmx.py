"""Translation memories (TMX)."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from seqlens.corpora.readers.table import Findings, Table, from_records
from seqlens.corpora.readers.xml_stream import (
    by_language,
    inline_text,
    language_code,
    stream_elements,
)

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read_tmx(name: str, text: str, found: Findings) -> Table:
    found.format = "TMX"
    return from_records(_records(stream_elements(name, text)))


def _records(elements: Iterator[Element]) -> Iterator[dict[str, str]]:
    usual_source = ""
    for element in elements:
        if element.tag == "header":
            usual_source = element.get("srclang", "")
        elif element.tag == "tu":
            yield _texts(element, language_code(element.get("srclang", usual_source)))


def _texts(unit: Element, source: str) -> dict[str, str]:
    """A unit's text in each language, with the source language first."""
    texts: dict[str, str] = {}
    for variant in unit.iter("tuv"):
        if (segment := variant.find("seg")) is not None:
            language = language_code(variant.get(_LANGUAGE) or variant.get("lang", ""))
            texts.setdefault(language, inline_text(segment))
    codes = sorted(texts, key=lambda code: (code != source, code[:2] != source[:2]))
    return by_language({code: texts[code] for code in codes})
