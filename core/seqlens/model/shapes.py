"""The architectures that seqlens can train, by family. Nothing here needs torch."""

from collections.abc import Mapping
from typing import Any, Literal

from seqlens.errors import SeqlensError
from seqlens.model.recurrent.architecture import Architecture
from seqlens.model.transformer.architecture import TransformerArchitecture

Family = Literal["recurrent", "transformer"]
Shape = Architecture | TransformerArchitecture

SHAPES: dict[str, type[Shape]] = {"recurrent": Architecture, "transformer": TransformerArchitecture}


def family_of(settings: object) -> str:
    """The family that an unvalidated table of settings names."""
    named = settings.get("family") if isinstance(settings, Mapping) else None
    return str(named or "recurrent")


def read_shape(settings: Mapping[str, Any]) -> Shape:
    family = family_of(settings)
    if family not in SHAPES:
        raise SeqlensError(f"family cannot be {family!r}: it must be {' or '.join(SHAPES)}.")
    for name in settings.keys() - SHAPES[family].model_fields.keys():
        if owner := next((f for f, shape in SHAPES.items() if name in shape.model_fields), None):
            raise SeqlensError(f"{name} is a setting of the {owner} family, not the {family} one.")
    return SHAPES[family](**settings)
