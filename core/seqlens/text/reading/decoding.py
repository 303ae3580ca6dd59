"""From bytes to text, and from text to lines."""

import codecs
import re
from collections.abc import Iterator

from seqlens.errors import SeqlensError
from seqlens.text.reading.archives import File
from seqlens.text.reading.options import MAX_PAIRS, too_many_rows
from seqlens.text.reading.table import Findings

_SAMPLE = 1 << 16
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as xlsx or CSV",
    b"%PDF-": "a PDF, which has no table to read",
    b"PAR1\x15": "a Parquet file. Export it as JSON Lines or CSV",
    b"{\\rtf": "rich text. Save it as plain text",
    b"7z\xbc\xaf": "a 7z archive. Unpack it first",
    b"Rar!\x1a": "a RAR archive. Unpack it first",
}
# What other encodings look like through Windows-1252: runs of accents (Cyrillic, Chinese), symbols
# inside words (Polish, UTF-8), and letters that Western languages hardly use (Czech, Turkish).
_NOT_WESTERN = re.compile(
    r"[À-ÿ]{4,}|[ýþðÝÞÐšžŠŽ¤¦¨¬¯¸ƒˆ˜‡‰]|[ÂÃ][^\x00-\x7fÀ-ÿ]"
    r"|[£¥§©®±²³¶¹¼½¾×÷†](?=[^\W\d])|[^\x00-\x7f\xa0«»…“”’À-ÿ]{2,}"
)


def decode(file: File, encoding: str | None, found: Findings) -> str:
    for magic, advice in _OTHER_FILES.items():
        if file.content.startswith(magic):
            raise SeqlensError(f"{file.name} is {advice}.")
    if encoding is None or codecs.lookup(encoding).name == "utf-16":
        encoding = _unicode_form(file.content) or encoding
    encoding = encoding or _guess(file, found)
    found.encodings.append(encoding)
    try:
        text = file.content.decode(encoding)
    except UnicodeDecodeError as error:
        line = file.content[: error.start].decode(encoding, "replace").count("\n") + 1
        found.doubts.append(
            f"Line {line:,} of {file.name} is not valid {encoding}. "
            "Mend that line, or choose the encoding (--encoding)."
        )
        text = file.content.decode(encoding, "replace")
    if _is_binary(text[:_SAMPLE]):
        found.doubts.insert(0, f"{file.name} is not a text file, or not in {encoding}.")
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\0", "")


def _is_binary(text: str) -> bool:
    """Database exports leave a stray zero here and there; a picture is full of such bytes."""
    return len(re.findall(r"[\x00-\x08\x0e-\x19]", text)) > max(1, len(text) // 25)


def _unicode_form(content: bytes) -> str | None:
    """By the byte order mark, or by the zero bytes that UTF-16 gives ASCII characters."""
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    head = content[:_SAMPLE]
    if head.count(0) <= len(head) // 200:
        return None

    def spaces(encoding: str) -> int:
        return len(re.findall("[\t\n ,]", head.decode(encoding, "replace")))

    best = max("utf-16-le", "utf-16-be", key=spaces)
    # In UTF-16 most of these bytes come with a zero; in other text, a stray zero meets few.
    expected = len(re.findall(b"[\t\n ,]", head))
    return best if 3 * spaces(best) > expected or head[1::2].count(0) > len(head) // 4 else None


def _guess(file: File, found: Findings) -> str:
    content = file.content
    if _decodes(content, "utf-8") or _is_binary(content[:_SAMPLE].decode("latin-1")):
        return "utf-8"
    declared = re.match(rb"\s*<\?xml[^>]{0,80}encoding=[\"']([\w-]{1,30})", content)
    if declared and _decodes(content, declared[1].decode()):
        return declared[1].decode()
    sample = _non_ascii_sample(content)
    if _is_korean(sample):
        encoding = "cp949"
    elif _is_mostly_utf8(content):
        return "utf-8"  # `decode` then names the bad line
    elif _is_western(sample):
        encoding = "cp1252"
    else:
        return _suggest(file.name, sample, found)
    found.notes.append(f"{file.name} is not UTF-8 and was read as {encoding}: check its letters.")
    return encoding


def _decodes(content: bytes, encoding: str) -> bool:
    try:
        content.decode(encoding)
    except (LookupError, ValueError):
        return False
    return True


def _non_ascii_sample(content: bytes) -> bytes:
    first = re.search(rb"[\x80-\xff]", content)
    start = max(0, first.start() - 100) if first else 0
    sample = content[start : start + _SAMPLE]
    # Ending at a space or a line end cuts no character in two.
    return sample if len(sample) < _SAMPLE else sample[: max(map(sample.rfind, b" \n\r"))]


def _is_korean(sample: bytes) -> bool:
    """Other encodings often decode as CP949 too: to hanja, rare syllables or halves of words."""
    if not _decodes(sample, "cp949"):
        return False
    text = sample.decode("cp949")
    syllables = re.findall("[가-힣ㄱ-ㅣ](?![a-z])", text)
    common = sum(min(syllable.encode("cp949")) > 0xA0 for syllable in syllables)
    return common > 0.85 * sum(letter.isalpha() and not letter.isascii() for letter in text)


def _is_mostly_utf8(content: bytes) -> bool:
    text = content.decode("utf-8", "replace")
    return len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd")


def _is_western(sample: bytes) -> bool:
    if not _decodes(sample, "cp1252"):
        return False
    odd = sum(map(len, _NOT_WESTERN.findall(sample.decode("cp1252"))))
    return odd <= 0.05 * sum(byte > 0x7F for byte in sample)


def _suggest(name: str, sample: bytes, found: Findings) -> str:
    """The library tells scripts apart, but too often errs on short files to be followed unasked."""
    from charset_normalizer import from_bytes

    best = from_bytes(sample).best()
    found.doubts.append(
        f"The encoding of {name} is unclear{f'; it may be {best.encoding}' if best else ''}. "
        "Choose it (--encoding), or save the file as UTF-8."
    )
    return best.encoding if best else "cp1252"


def line_end(text: str) -> str:
    """Only a line feed ends a line, unless the file comes from a classic Mac."""
    head = text[:_SAMPLE]
    return "\r" if head.count("\r") > 10 * head.count("\n") else "\n"


def count_lines(text: str, name: str) -> int:
    end = line_end(text)
    count = text.count(end) + (bool(text) and not text.endswith(end))
    if count > MAX_PAIRS + 100:  # room for a title and a header
        raise too_many_rows(name)
    return count


def lines(text: str) -> Iterator[str]:
    """Lazily. `str.splitlines` would also break sentences at U+2028, form feeds and the like."""
    end, start = line_end(text), 0
    while start < len(text):
        stop = text.find(end, start)
        stop = len(text) if stop < 0 else stop
        yield text[start:stop].removesuffix("\r")
        start = stop + 1
