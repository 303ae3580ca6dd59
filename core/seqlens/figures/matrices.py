"""Anyone's attention matrix: checked, shown in a notebook, and read from or written as JSON."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seqlens.errors import SeqlensError
from seqlens.text.cleaning import clean

MAX_SIDE = 300  # tokens
MAX_MATRICES = 288  # a full wall
MAX_FILE_BYTES = 20_000_000
_TOLERANCE = 0.03  # room for weights that were rounded to two decimals
_FIELDS = ("source_tokens", "target_tokens", "weights")


@dataclass(frozen=True)
class AttentionMatrix:
    """A row for each target token and a column for each source token."""

    source_tokens: tuple[str, ...]
    target_tokens: tuple[str, ...]
    weights: tuple[tuple[float, ...], ...]
    model: str = ""  # its column on a wall
    source: str = ""  # its row there; by default the source tokens

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def _repr_html_(self) -> str:
        from seqlens.figures.notebook import matrix_html

        return matrix_html(self.weights, self.source_tokens, self.target_tokens)

    def __repr__(self) -> str:
        return f"<Attention of {len(self.target_tokens)} × {len(self.source_tokens)} tokens>"


def heatmap(
    source_tokens: Iterable[object],
    target_tokens: Iterable[object],
    weights: Any,
    *,
    model: str = "",
    source: str = "",
) -> AttentionMatrix:
    """A heatmap for a notebook. `weights` is (target, source): lists, an array or a tensor."""
    columns, rows = _tokens(source_tokens, "source"), _tokens(target_tokens, "target")
    values = _numbers(weights)
    if values.shape != (len(rows), len(columns)):
        raise SeqlensError(
            f"The weights have the shape {values.shape}, but {len(rows)} target and {len(columns)} "
            f"source tokens need {len(rows), len(columns)}. "
            + _shape_advice(values.shape, len(rows), len(columns))
        )
    _check_rows(values)
    return AttentionMatrix(columns, rows, tuple(map(tuple, values.tolist())), model, source)


def read_matrices(name: str, content: bytes) -> list[AttentionMatrix]:
    """A JSON file of one matrix, a list of them, or an object with that list as "matrices"."""
    if len(content) > MAX_FILE_BYTES:
        raise SeqlensError(f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise SeqlensError(f"{name} is not valid JSON in UTF-8: {error}.") from None
    listed = stored.get("matrices", [stored]) if isinstance(stored, dict) else stored
    if not isinstance(listed, list) or not listed:
        raise SeqlensError(f"{name} holds no matrices.")
    if len(listed) > MAX_MATRICES:
        raise SeqlensError(f"{name} holds {len(listed):,} matrices; the limit is {MAX_MATRICES}.")
    return [_read_one(entry, f"Matrix {n} of {name}") for n, entry in enumerate(listed, 1)]


def matrices_json(matrices: Sequence[AttentionMatrix]) -> str:
    return json.dumps({"matrices": [matrix.to_dict() for matrix in matrices]}, ensure_ascii=False)


def _read_one(entry: object, where: str) -> AttentionMatrix:
    if not isinstance(entry, dict) or any(entry.get(field) is None for field in _FIELDS):
        raise SeqlensError(f"{where} must be an object with {', '.join(_FIELDS)}.")
    names = {name: clean(str(entry.get(name) or "")) for name in ("model", "source")}
    try:
        return heatmap(*(entry[field] for field in _FIELDS), **names)
    except SeqlensError as error:
        raise SeqlensError(f"{where}: {error}") from None


def _tokens(given: object, side: str) -> tuple[str, ...]:
    listed = given.split() if isinstance(given, str) else given
    if not isinstance(listed, Iterable):
        raise SeqlensError(f"The {side} tokens must be a list of strings.")
    tokens = tuple(clean(str(token)) or "␣" for token in listed)
    if not 1 <= len(tokens) <= MAX_SIDE:
        raise SeqlensError(f"The {side} has {len(tokens):,} tokens; it takes 1 to {MAX_SIDE}.")
    return tokens


def _numbers(weights: Any) -> NDArray[np.float64]:
    """Axes of one, such as a batch of one sentence, are dropped."""
    try:
        values = np.array(_as_lists(weights), float)
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise SeqlensError("The weights must be numbers, in rows of equal length.") from None
    while values.ndim > 2 and 1 in values.shape:
        values = values.squeeze(values.shape.index(1))
    return values


def _as_lists(weights: Any) -> Any:
    """`tolist` also works on a tensor that has a gradient or is on a GPU."""
    if isinstance(weights, list | tuple):
        return [_as_lists(part) for part in weights]
    return weights.tolist() if hasattr(weights, "tolist") else weights


def _shape_advice(shape: tuple[int, ...], rows: int, columns: int) -> str:
    if len(shape) > 2:
        return "Choose one sentence, layer and head, or take the mean over layers and heads."
    if len(shape) < 2:
        return "Give a row of weights for each target token."
    if shape == (columns, rows):
        return "They look transposed: a row belongs to a target token."
    if max(abs(shape[0] - rows), abs(shape[1] - columns)) <= 2:
        return "A start or end token, such as <s> or </s>, may be in one and not in the other."
    if shape[0] >= rows and shape[1] >= columns:
        return "They may still have their padding, or be by subword while the tokens are words."
    return "The tokens may be of another sentence, or split in another way."


def _check_rows(values: NDArray[np.float64]) -> None:
    if not np.isfinite(values).all():
        raise SeqlensError(
            "Some weights are not finite. Scores before the softmax have −inf where they are "
            "masked, and a row that is all masked gives NaN."
        )
    if values.min() < 0:
        are_logs = values.max() <= 0 and _are_ones(np.exp(values).sum(1))
        cause = "logarithms: take exp" if are_logs else "scores: take the softmax of each row"
        raise SeqlensError(f"Some weights are negative. They look like {cause}.")
    if not _are_ones(sums := values.sum(1)):
        row = int(np.abs(sums - 1).argmax())
        raise SeqlensError(
            f"Each row must sum to 1, but row {row + 1} sums to {sums[row]:.3g}. {_cause(values)}"
        )


def _cause(values: NDArray[np.float64]) -> str:
    sums = values.sum(1)
    if _are_ones(values.sum(0)):
        return "The columns do: it is transposed, or the softmax ran over the wrong axis."
    if _are_ones(sums / 100):
        return "They look like per cents: divide by 100."
    if (count := round(sums.mean())) > 1 and _are_ones(sums / count):
        return f"{count} heads or layers may have been summed: take their mean."
    if not sums.all():
        return "A row of zeros may be padding, or a step that was never decoded."
    if sums.max() <= 1 + _TOLERANCE:
        return "A column may have been cut off, such as </s> or padding that was not masked."
    return "The softmax may be missing, or dropout on: call model.eval() first."


def _are_ones(sums: NDArray[np.float64]) -> bool:
    return bool(np.abs(sums - 1).max() <= _TOLERANCE)
