"""Commands that read standard input: one line out for each line in."""

import codecs
import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from seqlens.corpora.readers.plain_text import line_end
from seqlens.errors import SeqlensError

if TYPE_CHECKING:
    from seqlens.search.trace import Trace


def input_lines() -> Iterator[str]:
    """The lines of standard input, ended as in a corpus file."""
    try:
        # A console is read through Python's own stream: on Windows its bytes are not UTF-8.
        yield from (line.strip("\r\n") for line in (sys.stdin if sys.stdin.isatty() else _piped()))
    except UnicodeError:
        raise SeqlensError("Standard input is not UTF-8 text. Save it as UTF-8.") from None


def _piped() -> io.TextIOWrapper:
    """UTF-8, or UTF-16 with its mark, as PowerShell writes."""
    stream = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False), 1 << 16)
    head = stream.peek()
    encoding = "utf-16" if head[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"
    return io.TextIOWrapper(stream, encoding, newline=line_end(head.decode("latin-1")))


@contextmanager
def at_line(number: int) -> Iterator[None]:
    try:
        yield
    except SeqlensError as error:
        raise SeqlensError(f"Line {number}: {error}") from None


def printable(text: str) -> str:
    """Another person's text, without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def reading_notes(trace: "Trace") -> list[str]:
    return [f"Read as: {trace.source}"] if trace.was_tidied else []


def json_line(trace: "Trace | None", *, steps: bool = False) -> str:
    """None stands for a blank line."""
    blank = {"source": "", "typed": "", "source_tokens": [], "hypotheses": []}
    return json.dumps(trace.to_dict(steps=steps) if trace else blank, ensure_ascii=False)
