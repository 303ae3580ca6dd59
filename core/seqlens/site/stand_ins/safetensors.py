"""A reader of safetensors files, for the weights that the site's own build wrote."""

import json

import numpy as np
from numpy.typing import NDArray

SafetensorError = ValueError
_TYPES = {"F16": "<f2", "F32": "<f4"}


def load(content: bytes) -> dict[str, NDArray[np.floating]]:
    """The file holds the length of its JSON header, the header, and then the arrays' bytes."""
    start = 8 + int.from_bytes(content[:8], "little")
    header, body = json.loads(content[8:start]), memoryview(content)[start:]
    header.pop("__metadata__", None)
    return {
        name: np.frombuffer(body[slice(*entry["data_offsets"])], _TYPES[entry["dtype"]]).reshape(
            entry["shape"]
        )
        for name, entry in header.items()
    }
