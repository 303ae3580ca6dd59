"""The optional Hugging Face libraries: whether they are there, and keeping them quiet."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from seqlens.errors import SeqlensError


def require_library() -> None:
    if not (find_spec("transformers") and find_spec("langcodes")):
        raise SeqlensError(
            'Hugging Face models need the transformers library. Run: pip install "seqlens[hf]"'
        )


@contextmanager
def quiet() -> Iterator[None]:
    """Silence the libraries' warnings. What concerns a user, seqlens says in its own words."""
    import huggingface_hub.utils.logging  # noqa: F401 (it sets its level when first imported)

    levels = {log: log.level for log in map(logging.getLogger, ("huggingface_hub", "transformers"))}
    try:
        for log in levels:
            log.setLevel(logging.CRITICAL)
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        for log, level in levels.items():
            log.setLevel(level)
