"""What a user can say about a file, and how large it may be."""

from typing import Annotated

from pydantic import Field, field_validator

from seqlens.errors import SeqlensError
from seqlens.settings import Settings

MAX_BYTES = 200_000_000  # of one file or archive, unpacked
MAX_PAIRS = 2_000_000
MAX_COLUMNS = 256
SAMPLE_ROWS = 1_000  # that detection looks at

SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp949")  # those detected; any other can be named


class ReadOptions(Settings):
    """Corrections to what is detected. None leaves the choice to the reader."""

    encoding: str | None = None
    separator: str | None = None  # the characters, or their name in SEPARATORS
    quoted: bool | None = None  # whether "…" wraps a cell, or is part of the sentence
    skip_rows: Annotated[int, Field(ge=0, le=MAX_PAIRS)] = 0
    header: bool | None = None
    source_column: int | str | None = None  # a name, or a number counted from 1
    target_column: int | str | None = None
    swap: bool = False
    sheet: str | None = None  # of a workbook
    member: str | None = None  # of an archive

    @field_validator("encoding")
    @classmethod
    def _check_encoding(cls, name: str | None) -> str | None:
        if name is not None:
            check_encoding(name)
        return name

    @field_validator("separator")
    @classmethod
    def _spell_out(cls, name: str | None) -> str | None:
        if name is None:
            return None
        if not name or set(name) & set('"\r\n'):
            raise SeqlensError(f"{name!r} cannot separate columns. Try {', '.join(SEPARATORS)}.")
        return "\t" if name == r"\t" else SEPARATORS.get(name.lower(), name)


def check_encoding(name: str) -> None:
    try:
        b"text".decode(name, "replace")
    except (LookupError, ValueError):
        raise SeqlensError(f"No encoding is named {name}. Try {', '.join(ENCODINGS)}.") from None


def too_large(name: str) -> SeqlensError:
    return SeqlensError(
        f"{name} holds more than {MAX_BYTES // 10**6} MB unpacked, which is the limit. "
        "Use a part of it."
    )


def too_many_rows(name: str) -> SeqlensError:
    return SeqlensError(
        f"{name} has more than {MAX_PAIRS:,} rows, which is the limit. Use a part of it."
    )
