"""The settings that give a recurrent network its shape. Nothing here needs torch."""

from typing import Literal, Self

from pydantic import Field, model_validator

from seqlens.errors import SeqlensError
from seqlens.settings import Settings

Cell = Literal["rnn", "gru", "lstm"]
AttentionKind = Literal["none", "dot", "general", "additive"]
CELL_NAMES: dict[Cell, str] = {"rnn": "plain RNN", "gru": "GRU", "lstm": "LSTM"}
ATTENTION_NAMES: dict[AttentionKind, str] = {
    "none": "none",
    "dot": "Luong dot",
    "general": "Luong general",
    "additive": "Bahdanau",
}


class Architecture(Settings):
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
            raise SeqlensError(f"width must be even to share between two directions: {self.width}.")
        return self

    def describe(self) -> str:
        attention = "no" if self.attention == "none" else ATTENTION_NAMES[self.attention]
        layers = f"{self.layers}-layer " if self.layers > 1 else ""
        source = ", source reversed" if self.reverse_source else ""
        return f"{layers}{CELL_NAMES[self.cell]}, {self.width} wide, {attention} attention{source}"
