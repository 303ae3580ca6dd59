"""All that decides a translator's output, for keying the results that are cached on disk."""

import hashlib
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from seqlens.search.translator import Translator

_PACKAGE = Path(__file__).parents[1]
_DECIDING = ("text", "equations", "networks", "model", "search")
_LIBRARIES = (
    "seqlens",
    "numpy",
    "sentencepiece",
    "tokenizers",
    "torch",
    "transformers",
    "yasbd-lib",
)


def output_key(translator: Translator) -> str:
    model = translator.model
    settings = model.target.banned_ids, getattr(model, "settings_checksum", "")
    return f"{_code_key()} {model.fingerprint} {settings} {translator.tidies} {translator.int8}"


@cache
def _code_key() -> str:
    """A hash of the libraries' versions and of the source, which changes between versions too."""
    versions = [found.version for name in _LIBRARIES for found in distributions(name=name)]
    digest = hashlib.sha256(repr(versions).encode())
    for path in sorted(p for folder in _DECIDING for p in (_PACKAGE / folder).rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
