"""Commands that read standard input: one line out for each line in."""

import codecs
import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from seqlens.errors import SeqlensError

if TYPE_CHECKING:
    from seqlens.search.trace import Trace


def input_lines() -> Iterator[str]:
    """UTF-8, or UTF-16 with its mark, as PowerShell writes. Only a line feed ends a line."""
    stream = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False))
    is_utf16 = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    text = io.TextIOWrapper(stream, "utf-16" if is_utf16 else "utf-8-sig", newline="\n")
    try:
        yield from (line.rstrip("\r\n") for line in text)
    except UnicodeError:
        raise SeqlensError("Standard input is not UTF-8 text. Save it as UTF-8.") from None


@contextmanager
def at_line(number: int) -> Iterator[None]:
    try:
        yield
    except SeqlensError as error:
        raise SeqlensError(f"Line {number}: {error}") from None


def reading_notes(trace: "Trace") -> list[str]:
    return [f"Read as: {trace.source}"] if trace.was_tidied else []


def json_line(trace: "Trace | None", *, steps: bool = False) -> str:
    """None stands for a blank line."""
    blank = {"source": "", "typed": "", "source_tokens": [], "hypotheses": []}
    return json.dumps(trace.to_dict(steps=steps) if trace else blank, ensure_ascii=False)
