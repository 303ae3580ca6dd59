"""What describes a model, apart from its weights."""

from typing import Literal, Self

from pydantic import Field, model_validator

from seqlens.errors import SeqlensError
from seqlens.settings import Settings

Cell = Literal["rnn", "gru", "lstm"]
AttentionKind = Literal["none", "dot", "general", "additive"]

DEFAULT_MODEL = "en-fr"
MAX_TOKENS = 256  # of one sentence, not counting </s>
CELL_NAMES: dict[Cell, str] = {"rnn": "plain RNN", "gru": "GRU", "lstm": "LSTM"}
_LANGUAGE_NAMES = {"en": "English", "fr": "French", "ko": "Korean", "de": "German"}


class Architecture(Settings):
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
        attention = "no" if self.attention == "none" else self.attention
        layers = f"{self.layers}-layer " if self.layers > 1 else ""
        source = ", source reversed" if self.reverse_source else ""
        return f"{layers}{CELL_NAMES[self.cell]}, {self.width} wide, {attention} attention{source}"


class TrainingData(Settings):
    """What a model has seen, for judging what it is given."""

    corpus: str = ""
    languages: tuple[str, str] = ("", "")
    pairs: int = 0
    long_source: int = MAX_TOKENS  # 999 training sources in 1,000 have at most this many tokens
    length_ratio: float = Field(default=1.0, gt=0, le=MAX_TOKENS)  # target over source tokens
    label_smoothing: float = 0.0
    examples: tuple[str, ...] = ()  # sources to try; shipped models hold no corpus text

    @property
    def language_names(self) -> tuple[str, str]:
        source, target = (_LANGUAGE_NAMES.get(code, code) for code in self.languages)
        return source or "source", target or "target"
