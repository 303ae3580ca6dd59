"""Unpacking a file to the bytes of the corpus inside it. Nothing is written to disk."""

import bz2
import gzip
import io
import lzma
import re
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from seqlens.corpora.readers.options import MAX_BYTES, MAX_PAIRS, too_large, too_many_rows
from seqlens.corpora.readers.table import Findings, listing
from seqlens.errors import Advice, SeqlensError

_MAX_DEPTH = 3
_MAX_MEMBERS = 10_000
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
# What the standard library raises for a damaged archive. A wrong version gives a RuntimeError.
ARCHIVE_FAULTS = (
    RuntimeError,
    OverflowError,
    struct.error,
    EOFError,
    ValueError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    tarfile.TarError,
)
_PACKAGING = re.compile(
    r"(^|/)(__MACOSX/|\.[^/]+$|(_about|readme|licen[cs]e|copying|citation)(\.\w+)?$|thumbs\.db$)"
    r"|\.(md|pdf|ids)$",
    re.IGNORECASE,
)
_WHOLE_CORPUS = re.compile(r"(?i)\.(.sv|jsonl?|tmx|xlsx|parquet|xlf|\w*xliff)\b")
_OTHER_DOCUMENTS = {
    "content.xml": "an OpenDocument file. Save it as xlsx or CSV",
    "word/document.xml": "a Word document. Save its table as xlsx or CSV",
    "Index/Document.iwa": "a Numbers or Pages document. Export it as xlsx or CSV",
    "collection.anki2": "an Anki deck. In Anki, export it as Notes in Plain Text",
}


class File(NamedTuple):
    """A file's name and bytes, in memory."""

    name: str
    content: bytes

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def is_zip(self) -> bool:
        """Whether it is a zip. After `unpack`, only a workbook still is."""
        return self.content.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    @property
    def is_parquet(self) -> bool:
        return self.content.startswith(b"PAR1\x15")


def unpack(path: Path, member: str | None, found: Findings) -> list[File]:
    """The file itself, or the one or two files in it that hold the corpus."""
    if path.is_dir():
        raise SeqlensError(f"{path} is a folder. Name a file in it.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise too_large(path.name)
        with path.open("rb") as stream:
            file = File(path.name, _read(stream, path.name))
    except FileNotFoundError:
        raise SeqlensError(f"There is no file {path}.") from None
    except OSError as error:
        raise SeqlensError(f"{path} cannot be read: {error.strerror}.") from None
    try:
        return _unwrap(file, member, found, _MAX_DEPTH)
    except (OSError, *ARCHIVE_FAULTS):
        raise SeqlensError(
            f"{path.name} cannot be unpacked: it is damaged or incomplete."
        ) from None


def _read(stream: IO[bytes], name: str) -> bytes:
    """A stream's bytes, read in steps up to the limit: a compressed one does not tell its size."""
    content = io.BytesIO()
    while chunk := stream.read(1 << 20):
        content.write(chunk)
        if content.tell() > MAX_BYTES:
            raise too_large(name)
    return content.getvalue()


def _unwrap(file: File, member: str | None, found: Findings, depth: int) -> list[File]:
    inner = _contents(file, member, found)
    if inner is None:
        return [file]
    if depth == 0:
        raise SeqlensError(f"{file.name} is packed in too many layers. Unpack it first.")
    files = [part for item in inner for part in _unwrap(item, member, found, depth - 1)]
    if sum(len(part.content) for part in files) > MAX_BYTES:
        raise too_large(file.name)
    return files


def _contents(file: File, member: str | None, found: Findings) -> list[File] | None:
    for magic, decompress in _COMPRESSIONS.items():
        if re.match(magic, file.content):
            name = re.sub(r"(?i)\.(gz|bz2|xz)$", "", file.name)
            return [File(name, _read(decompress(io.BytesIO(file.content)), file.name))]
    if file.is_zip:
        return _zip_contents(file, member, found)
    if file.content[257:263] in (b"ustar\0", b"ustar ") and b"\0" in file.content[:257]:
        return _tar_contents(file, member, found)
    return None


def _zip_contents(file: File, member: str | None, found: Findings) -> list[File] | None:
    if file.content.count(b"PK\x01\x02") > _MAX_MEMBERS:
        raise SeqlensError(f"{file.name} holds more than {_MAX_MEMBERS:,} files. Unpack it first.")
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        sizes = {item.filename: item.file_size for item in archive.infolist() if not item.is_dir()}
        for marker, advice in _OTHER_DOCUMENTS.items():
            if marker in sizes:
                raise SeqlensError(f"{file.name} is {advice}.")
        is_workbook = "xl/workbook.xml" in sizes
        names = list(sizes) if is_workbook else _choose(file.name, list(sizes), member, found)
        if sum(sizes[name] for name in names) > MAX_BYTES:
            raise too_large(file.name)
        # Only for these methods does zipfile unpack in bounded steps, whatever size is declared.
        methods = {archive.getinfo(name).compress_type for name in names}
        locked = any(archive.getinfo(name).flag_bits & 1 for name in names)
        if locked or not methods <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            cause = "has a password" if locked else "uses an unusual compression"
            raise SeqlensError(f"{file.name} {cause}. Unpack it first.")
        files = [File(name, _read(archive.open(name), file.name)) for name in names]
        if not is_workbook:
            return files
    # A workbook is unpacked here only to prove its size before the slow parser starts.
    if any(part.content.count(b"</row>") > MAX_PAIRS + 100 for part in files):
        raise too_many_rows(file.name)
    return None


def _tar_contents(file: File, member: str | None, found: Findings) -> list[File]:
    with tarfile.open(fileobj=io.BytesIO(file.content), mode="r:") as archive:
        items = {item.name: item for item in islice(archive, _MAX_MEMBERS) if item.isfile()}
        names = _choose(file.name, list(items), member, found)
        streams = {name: archive.extractfile(items[name]) for name in names}
        return [File(name, _read(stream, file.name)) for name, stream in streams.items() if stream]


def _choose(archive: str, names: list[str], member: str | None, found: Findings) -> list[str]:
    names = sorted(name for name in names if name == member or not _PACKAGING.search(name))
    found.members = names
    if not names:
        raise SeqlensError(f"{archive} holds no corpus file.")
    if member is not None:
        matches = [name for name in names if member in (name, PurePosixPath(name).name)]
        if len(matches) != 1:
            raise SeqlensError(
                f"{archive} has no single file {member!r}. It holds {listing(names)}."
            )
        return matches
    # OPUS puts an XML file of sentence ids beside the two sides.
    sides = [name for name in names if not name.endswith(".xml")]
    if len(sides) == 2 and not any(map(_WHOLE_CORPUS.search, sides)):
        return sorted(sides, key=lambda name: bool(re.search(r"(?i)target|\b(tgt|trg)\b", name)))
    if len(names) > 1:
        advice = f"{archive} holds several files: {listing(names)}. Unpack it, or choose one."
        found.doubts.append(Advice(advice, "member"))
    return names[:1]
