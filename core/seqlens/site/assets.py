"""The files under a site's assets/, which site_downloads.js reads.

Each is gzipped and named by its content, so that no host needs a setting and no cache goes stale.
"""

import gzip
import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from seqlens.storage import write_bytes

FOLDER = "assets"
_PART = 20_000_000  # bytes; some hosts refuse a file over 25 MB
_OWN_NAME = re.compile(r"[0-9a-f]{20}\.bin")


class Asset(TypedDict):
    """Some content as a page finds it: its parts' addresses, and their size together."""

    parts: list[str]
    size: int


class Assets:
    """The assets of one build."""

    def __init__(self, site: Path) -> None:
        self.site = site
        self.addresses: set[str] = set()
        (site / FOLDER).mkdir(parents=True, exist_ok=True)

    def add(self, content: bytes, level: int = 6) -> Asset:
        packed = gzip.compress(content, level, mtime=0)
        starts = range(0, len(packed), _PART)
        return {"parts": [self._write(packed[i : i + _PART]) for i in starts], "size": len(packed)}

    def add_bundle(self, files: Iterable[tuple[str, bytes]], level: int = 6) -> Asset:
        """Several files as one: a line of JSON with their names and sizes, then their bytes."""
        contents = dict(sorted(files))
        index = json.dumps([[name, len(content)] for name, content in contents.items()])
        return self.add(b"".join([index.encode(), b"\n", *contents.values()]), level)

    def remove_stale(self) -> None:
        """Delete what an earlier build wrote and this one did not."""
        for path in (self.site / FOLDER).iterdir():
            if is_asset(path) and f"{FOLDER}/{path.name}" not in self.addresses:
                path.unlink()

    def _write(self, part: bytes) -> str:
        address = f"{FOLDER}/{hashlib.sha256(part).hexdigest()[:20]}.bin"
        write_bytes(self.site / address, part)
        self.addresses.add(address)
        return address


def is_asset(path: Path) -> bool:
    return bool(_OWN_NAME.fullmatch(path.name))
