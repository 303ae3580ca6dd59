"""Translation memories (TMX), parsed as a stream."""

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

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read_tmx(name: str, text: str, found: Findings) -> Table:
    found.format = "TMX"
    return from_records(stream_units(name, text, _Memory(name)))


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

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = local_name(tag)
        self.depth += 1
        if (self.depth == 1 and tag.lower() != "tmx") or self.depth > MAX_DEPTH:
            raise SeqlensError(f"{self.name} is XML or HTML, but neither TMX nor XLIFF.")
        if tag == "header":
            self.usual_source = language_code(attributes.get("srclang", ""))
        elif tag == "tu":
            self.source_language = language_code(attributes.get("srclang", self.usual_source))
        elif tag == "tuv":
            self.language = language_code(attributes.get(_LANGUAGE) or attributes.get("lang", ""))
        elif tag == "seg":
            self.segment = []
        elif tag in FORMATTING:
            self.formatting += 1
            if self.segment is not None and attributes.get("type", "").lower() in BREAKS:
                self.segment.append(" ")

    def data(self, text: str) -> None:
        if self.segment is not None and not self.formatting:
            self.segment.append(text)
        elif self.segment is not None and BREAK_CODE.search(self.code_tail + text):
            self.segment.append(" ")
        self.code_tail = text[-1:] if self.formatting else ""  # "&lt;" comes as a call of its own

    def end(self, tag: str) -> None:
        tag = local_name(tag)
        self.depth -= 1
        if tag == "seg":
            self.unit.setdefault(self.language, "".join(self.segment or ()))
            self.segment = None
        elif tag == "tu":
            self.units.append(self._by_language())
            self.unit = {}
        elif tag in FORMATTING:
            self.formatting -= 1

    def close(self) -> None:
        """The parser asks for a result, but the units have been taken as they came."""

    def _by_language(self) -> dict[str, str]:
        """The source comes first."""
        source = self.source_language
        codes = sorted(self.unit, key=lambda code: (code != source, code[:2] != source[:2]))
        return by_language({code: self.unit[code] for code in codes})
