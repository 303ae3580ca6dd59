"""An attention matrix from any model: checked, shown in a notebook, and written as JSON."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seqlens.errors import SeqlensError
from seqlens.search.trace import as_matrix
from seqlens.text.cleaning import clean
from seqlens.text.marks import as_pieces
from seqlens.text.words import piece_label

MAX_SIDE = 300  # tokens
MAX_LABEL = 1_000  # characters of a token or a model's name; a Chinese sentence can be one word
MAX_SENTENCE = 6_000  # characters
_TOLERANCE = 0.03  # of a row's sum, where rounding does not explain more


@dataclass(frozen=True)
class AttentionMatrix:
    """Attention weights, with a row for each target token and a column for each source token."""

    source_tokens: tuple[str, ...]
    target_tokens: tuple[str, ...]
    weights: tuple[tuple[float, ...], ...]
    model: str = ""  # its column on a wall
    source: str = ""  # its row there; by default the source tokens

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def _repr_html_(self) -> str:
        from seqlens.figures.notebook import matrix_html

        sides = self.source_tokens, self.target_tokens
        return matrix_html(self.weights, *map(_piece_labels, sides))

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
    _check_length("The model's name", len(model), MAX_LABEL)
    _check_length("The source", len(source), MAX_SENTENCE)
    columns, rows = _tokens(source_tokens, "source"), _tokens(target_tokens, "target")
    values = _as_array(weights)
    if values.shape != (len(rows), len(columns)):
        raise SeqlensError(
            f"The weights have the shape {values.shape}, but {len(rows)} target and {len(columns)} "
            f"source tokens need {len(rows), len(columns)}. "
            + _shape_advice(values.shape, len(rows), len(columns))
        )
    _check_rows(values)
    return AttentionMatrix(columns, rows, as_matrix(values), clean(model), clean(source))


def matrices_json(matrices: Sequence[AttentionMatrix]) -> str:
    return json.dumps({"matrices": [matrix.to_dict() for matrix in matrices]}, ensure_ascii=False)


def _tokens(given: object, side: str) -> tuple[str, ...]:
    if isinstance(given, str):
        _check_length(f"The {side}", len(given), MAX_SENTENCE)
        given = given.split()
    if not isinstance(given, Iterable):
        raise SeqlensError(f"The {side} tokens must be a list of strings.")
    if not 1 <= len(listed := list(given)) <= MAX_SIDE:
        raise SeqlensError(f"The {side} has {len(listed):,} tokens; it takes 1 to {MAX_SIDE}.")
    tokens = list(map(str, listed))
    _check_length(f"A {side} token", max(map(len, tokens)), MAX_LABEL)
    _check_length(f"The {side}", sum(map(len, tokens)), MAX_SENTENCE)
    return tuple(clean(token) or "␣" for token in tokens)


def _check_length(what: str, length: int, most: int) -> None:
    if length > most:
        raise SeqlensError(f"{what} has {length:,} characters; the limit is {most:,}.")


def _piece_labels(tokens: Sequence[str]) -> Sequence[str]:
    return [piece_label(piece) for piece in as_pieces(tokens) or ()] or tokens


def _as_array(weights: Any) -> NDArray[np.float64]:
    """The weights as an array, without axes of length one, such as a batch of one sentence."""
    try:
        values = np.array(_as_lists(weights), float)
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise SeqlensError("The weights must be numbers, in rows of equal length.") from None
    while values.ndim > 2 and 1 in values.shape:
        values = values.squeeze(values.shape.index(1))
    return values


def _as_lists(weights: Any) -> Any:
    """The weights as nested lists, also from a tensor that has a gradient or is on a GPU."""
    if isinstance(weights, list | tuple) and not set(map(type, weights)) <= {float, int, str}:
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
    sums, gaps = values.sum(1), _excess_errors(values)
    # Coarse rounding could hide a transposed matrix, whose columns give it away.
    is_transposed = np.allclose(values.sum(0), 1) and not _are_ones(sums) and len(values) > 1
    if gaps.max() > 0 or is_transposed:
        row = int((np.abs(sums - 1) if is_transposed else gaps).argmax())
        raise SeqlensError(
            f"Each row must sum to 1, but row {row + 1} sums to {sums[row]:.3g}. "
            + _likely_cause(values)
        )


def _excess_errors(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """How much further from 1 each row's sum is than rounding or the tolerance allow.

    Each weight may have moved by half of its last decimal, but a zero cannot have moved up.
    """
    places = (d for d in range(1, 5) if np.allclose(values, values.round(d), rtol=0, atol=1e-6))
    half, excess = 0.5 * 10.0 ** -next(places, 9), values.sum(1) - 1
    moved = np.where(excess > 0, np.count_nonzero(values, axis=1), values.shape[1])
    gaps: NDArray[np.float64] = np.abs(excess) - np.maximum(_TOLERANCE, half * moved) - 1e-9
    return gaps


def _likely_cause(values: NDArray[np.float64]) -> str:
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
