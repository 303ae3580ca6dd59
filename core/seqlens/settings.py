"""The base of every record that users fill in or that is read back from disk."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from seqlens.errors import SeqlensError


class Settings(BaseModel):
    """A frozen, validated record. A bad value raises `SeqlensError`, in one line."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise SeqlensError(_first_problem(error)) from None

    def replace(self, **changes: Any) -> Self:
        return type(self)(**{**dict(self), **changes})


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    name = ".".join(str(part) for part in problem["loc"])
    if problem["type"] == "extra_forbidden":
        return f"There is no setting named {name}."
    if problem["type"] == "missing":
        return f"The setting {name} is missing."
    return f"{name} cannot be {problem['input']!r}: {problem['msg'].replace('Input', 'it', 1)}."
