"""Lines of standard input and output, for the commands that write one for each they read."""

import codecs
import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from seqlens.errors import SeqlensError, errors_at

if TYPE_CHECKING:
    from seqlens import Trace, Translator


def input_lines() -> Iterator[str]:
    """The lines of standard input, ended as in a corpus file."""
    try:
        # A console is read through Python's own stream: on Windows its bytes are not UTF-8.
        yield from (line.strip("\r\n") for line in (sys.stdin if sys.stdin.isatty() else _piped()))
    except UnicodeError:
        raise SeqlensError("Standard input is not UTF-8 text. Save it as UTF-8.") from None


def _piped() -> io.TextIOWrapper:
    """Standard input as UTF-8, or as UTF-16 if it has that mark, as PowerShell writes."""
    from seqlens.corpora.readers.plain_text import line_end  # translating one sentence needs none

    stream = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False), 1 << 16)
    head = stream.peek()
    encoding = "utf-16" if head[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"
    return io.TextIOWrapper(stream, encoding, newline=line_end(head.decode("latin-1")))


def at_line(number: int) -> AbstractContextManager[None]:
    return errors_at(f"Line {number}")


def printable(text: str) -> str:
    """Another person's text, without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def reading_notes(trace: "Trace") -> list[str]:
    return [f"Read as: {trace.source}"] if trace.was_tidied else []


def target_notes(translator: "Translator", target: str) -> list[str]:
    unknown = " ".join(translator.unwritable(target))
    return [f"The model cannot write {unknown}, and scores it as unknown."] if unknown else []


def json_line(trace: "Trace | None", *, steps: bool = False) -> str:
    """A trace as one line of JSON. None stands for a blank line of input."""
    blank = {"source": "", "typed": "", "source_tokens": [], "hypotheses": []}
    return json.dumps(trace.to_dict(steps=steps) if trace else blank, ensure_ascii=False)
