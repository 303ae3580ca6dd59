"""The base of every record that users fill in or that is read back from disk."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from seqlens.errors import FieldError, SeqlensError

_NEEDS = {
    "greater_than": "above {gt}",
    "greater_than_equal": "at least {ge}",
    "less_than": "below {lt}",
    "less_than_equal": "at most {le}",
    "int_from_float": "a whole number",
    "int_parsing": "a whole number",
    "float_parsing": "a number",
    "finite_number": "a finite number",
    "literal_error": "{expected}",
}


class Settings(BaseModel):
    """A frozen, validated record. A bad value raises `SeqlensError`, in one line."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise _first_problem(error) from None

    def replace(self, **changes: Any) -> Self:
        return type(self)(**{**dict(self), **changes})


def _first_problem(error: ValidationError) -> SeqlensError:
    problem = error.errors()[0]
    name = ".".join(str(part) for part in problem["loc"])
    if problem["type"] == "extra_forbidden":
        return SeqlensError(f"There is no setting named {name}.")
    if problem["type"] == "missing":
        return SeqlensError(f"The setting {name} is missing.")
    reason = problem["msg"].replace("Input", "it", 1)
    if need := _NEEDS.get(problem["type"]):
        limits = {
            k: f"{v:,.10g}" if isinstance(v, int | float) else v
            for k, v in problem.get("ctx", {}).items()
        }
        reason = f"it must be {need.format(**limits)}"
    return FieldError(name, f"cannot be {problem['input']!r}: {reason}.")
