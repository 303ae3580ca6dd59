"""The settings that give a network of either family its shape, and the weights that it then has."""

from collections.abc import Iterator, Mapping
from math import prod
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from seqlens.errors import FieldError, SeqlensError
from seqlens.settings import Settings

Sizes = Iterator[tuple[str, tuple[int, ...]]]  # of arrays, by their names in a model's file
Cell = Literal["rnn", "gru", "lstm"]
AttentionKind = Literal["none", "dot", "general", "additive"]
CELL_NAMES: dict[Cell, str] = {"rnn": "plain RNN", "gru": "GRU", "lstm": "LSTM"}
ATTENTION_NAMES: dict[AttentionKind, str] = {
    "none": "none",
    "dot": "Luong dot",
    "general": "Luong general",
    "additive": "Bahdanau",
}


class RecurrentArchitecture(Settings):
    """The shape of a recurrent encoder and decoder."""

    family: Literal["recurrent"] = Field(default="recurrent", exclude=True)  # absent when stored
    cell: Cell = "lstm"
    layers: int = Field(default=1, ge=1, le=4)
    width: int = Field(default=256, ge=2, le=1024)
    bidirectional: bool = True
    reverse_source: bool = False
    attention: AttentionKind = "general"

    @model_validator(mode="after")
    def _directions_share_the_width(self) -> Self:
        if self.bidirectional and self.width % 2:
            raise FieldError("width", f"must be even for two directions to share it: {self.width}.")
        return self

    def describe(self) -> str:
        attention = "no" if self.attention == "none" else ATTENTION_NAMES[self.attention]
        layers = f"{self.layers}-layer " if self.layers > 1 else ""
        source = ", source reversed" if self.reverse_source else ""
        return f"{layers}{CELL_NAMES[self.cell]}, {self.width} wide, {attention} attention{source}"

    def weight_sizes(self, source: int, target: int) -> Sizes:
        """The name and size of each weight, for vocabularies of these sizes."""
        width, directions = self.width, ("rightward", "leftward")[: 1 + self.bidirectional]
        for i in range(self.layers):
            for name in directions:
                yield from self._cell(f"encoder.layers.{i}.{name}", width, width // len(directions))
            reads_context = i == 0 and self.attention == "additive"
            yield from self._cell(f"decoder.layers.{i}", width * (1 + reads_context), width)
        for name in {"general": "w", "additive": "wuv"}.get(self.attention, ""):
            yield f"decoder.attention.{name}.weight", (1 if name == "v" else width, width)
        yield from _layer("decoder.combine", width, width * (1 + (self.attention != "none")))
        yield from _layer("decoder.norm", width)
        yield from _embeddings(source, target, width)

    def _cell(self, name: str, inputs: int, width: int) -> Sizes:
        rows = width * {"rnn": 1, "gru": 3, "lstm": 4}[self.cell]
        for part, columns in (("ih", inputs), ("hh", width)):
            yield f"{name}.rnn.weight_{part}_l0", (rows, columns)
            yield f"{name}.rnn.bias_{part}_l0", (rows,)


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

    def weight_sizes(self, source: int, target: int) -> Sizes:
        """The name and size of each weight, for vocabularies of these sizes."""
        for side, kinds in (("encoder", [""]), ("decoder", ["", "cross_"])):
            for i in range(self.layers):
                yield from self._block(f"{side}.layers.{i}", kinds)
            yield from _layer(f"{side}.norm", self.width)
        yield from _embeddings(source, target, self.width)

    def _block(self, name: str, kinds: list[str]) -> Sizes:
        for kind in kinds:
            yield from _layer(f"{name}.{kind}norm", self.width)
            for part in ("query", "key", "value", "output"):
                yield from _layer(f"{name}.{kind}attention.{part}", self.width, self.width)
        yield from _layer(f"{name}.feed_forward.norm", self.width)
        yield from _layer(f"{name}.feed_forward.expand", self.feed_forward, self.width)
        yield from _layer(f"{name}.feed_forward.contract", self.width, self.feed_forward)


def _layer(name: str, *size: int) -> Sizes:
    yield from ((f"{name}.weight", size), (f"{name}.bias", size[:1]))


def _embeddings(source: int, target: int, width: int) -> Sizes:
    yield "encoder.embedding.weight", (source, width)
    yield "decoder.embedding.weight", (target, width)
    yield "decoder.output_bias", (target,)


def describe_transformer(encoder: int, decoder: int, heads: int, width: int) -> str:
    return (
        f"Transformer, {encoder} + {decoder} layers, {heads} head{'s' * (heads > 1)}, {width} wide"
    )


Family = Literal["recurrent", "transformer"]
Shape = RecurrentArchitecture | TransformerArchitecture

SHAPES: dict[str, type[Shape]] = {
    "recurrent": RecurrentArchitecture,
    "transformer": TransformerArchitecture,
}


def family_of(settings: object) -> str:
    """The family that an unvalidated table of settings names."""
    named = settings.get("family") if isinstance(settings, Mapping) else None
    return str(named or "recurrent")


def read_shape(settings: Mapping[str, Any]) -> Shape:
    family = family_of(settings)
    if family not in SHAPES:
        raise FieldError("family", f"cannot be {family!r}: it must be {' or '.join(SHAPES)}.")
    for name in settings.keys() - SHAPES[family].model_fields.keys():
        if owner := next((f for f, shape in SHAPES.items() if name in shape.model_fields), None):
            raise FieldError(name, f"is a setting of the {owner} family, not the {family} one.")
    return SHAPES[family](**settings)


def count_parameters(shape: Shape, source: int, target: int) -> int:
    return sum(prod(size) for _, size in shape.weight_sizes(source, target))
