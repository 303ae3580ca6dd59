"""The settings that give a Transformer its shape. Nothing here needs torch."""

from typing import Literal, Self

from pydantic import Field, model_validator

from seqlens.errors import SeqlensError
from seqlens.settings import Settings


class TransformerArchitecture(Settings):
    """The shape of a Transformer's encoder and decoder."""

    family: Literal["transformer"] = "transformer"
    layers: int = Field(default=2, ge=1, le=6)  # in the encoder, and as many in the decoder
    width: int = Field(default=128, ge=2, le=1024)
    heads: int = Field(default=4, ge=1, le=16)
    feed_forward: int = Field(default=256, ge=1, le=4096)

    @model_validator(mode="after")
    def _heads_share_the_width(self) -> Self:
        if self.width % self.heads:
            raise SeqlensError(f"{self.heads} heads cannot share a width of {self.width} evenly.")
        return self

    def describe(self) -> str:
        return describe_transformer(self.layers, self.layers, self.heads, self.width)


def describe_transformer(encoder: int, decoder: int, heads: int, width: int) -> str:
    return (
        f"Transformer, {encoder} + {decoder} layers, {heads} head{'s' * (heads > 1)}, {width} wide"
    )
