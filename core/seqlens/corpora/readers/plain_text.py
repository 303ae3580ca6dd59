"""From bytes to text, and from text to lines."""

import codecs
from collections.abc import Iterator

from charset_normalizer import from_bytes

from seqlens.corpora.readers.archives import File
from seqlens.corpora.readers.options import MAX_PAIRS, too_many_rows
from seqlens.corpora.readers.table import Findings
from seqlens.errors import Advice, SeqlensError

_SAMPLE = 1 << 16
# Left to choose among all encodings, the library misreads Western files.
_DETECTED = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "cp949"]
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as xlsx or CSV",
    b"%PDF-": "a PDF, which has no table to read",
    b"PAR1\x15": "a Parquet table, not a text file with a sentence a line",
    b"ARROW1\0": "an Arrow file. Save it as Parquet",
    b"\xff\xff\xff\xff": "probably an Arrow file. Save it as Parquet",
    b"{\\rtf": "rich text. Save it as plain text",
    b"7z\xbc\xaf": "a 7z archive. Unpack it first",
    b"Rar!\x1a": "a RAR archive. Unpack it first",
}


def decode(file: File, encoding: str | None, found: Findings) -> str:
    """The file's text. If `found` gains a doubt, it is only good for a preview."""
    for magic, advice in _OTHER_FILES.items():
        if file.content.startswith(magic):
            raise SeqlensError(f"{file.name} is {advice}.")
    encoding = encoding or _detect(file, found)
    found.encodings.append(encoding)
    try:
        text = file.content.decode(encoding)
    except UnicodeDecodeError as error:
        line = file.content[: error.start].decode(encoding, "replace").count("\n") + 1
        fault = f"Line {line:,} of {file.name} is not valid {encoding}."
        found.doubts.append(Advice(f"{fault} Mend that line, or choose the encoding.", "encoding"))
        text = file.content.decode(encoding, "replace")
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\0", "")


def _detect(file: File, found: Findings) -> str:
    best = from_bytes(file.content, cp_isolation=_DETECTED, preemptive_behaviour=False).best()
    if best is None:
        fault = f"The encoding of {file.name} is unclear, or it is not a text file."
        advice = "Save the file as UTF-8, or choose the encoding."
        found.doubts.append(Advice(f"{fault} {advice}", "encoding"))
        return "utf-8"
    encoding = codecs.lookup(best.encoding).name.replace("ascii", "utf-8")
    if not encoding.startswith("utf"):
        found.notes.append(f"{file.name} was read as {encoding}, not UTF-8: check its letters.")
    return encoding


def line_end(text: str) -> str:
    """The character that ends a line: a line feed, except in a classic Mac file."""
    head = text[:_SAMPLE]
    return "\r" if head.count("\r") > 10 * head.count("\n") else "\n"


def count_lines(text: str, name: str) -> int:
    end = line_end(text)
    count = text.count(end) + (bool(text) and not text.endswith(end))
    if count > MAX_PAIRS + 100:  # room for a title and a header
        raise too_many_rows(name)
    return count


def lines(text: str) -> Iterator[str]:
    """The lines, lazily. `str.splitlines` would also break at U+2028 and form feeds."""
    end, start = line_end(text), 0
    while start < len(text):
        stop = text.find(end, start)
        stop = len(text) if stop < 0 else stop
        yield text[start:stop].removesuffix("\r")
        start = stop + 1
