"""The errors that a user can cause and mend.

A message names no flag and no widget. It carries the fields that it is about as data, and the
command line and the pages each call those fields by their own names.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self


class SeqlensError(Exception):
    """A mistake in the input. The message names the cause."""


class DamagedError(SeqlensError):
    """A stored model or run cannot be read."""


class FieldError(SeqlensError):
    """A setting has a value that it cannot take. The message begins with the field's name."""

    def __init__(self, field: str, complaint: str) -> None:
        super().__init__(field, complaint)
        self.field, self.complaint = field, complaint

    def __str__(self) -> str:
        return f"{self.field} {self.complaint}"


class Advice(str):
    """A note or an error's message, which ends by advising the user to change some fields."""

    fields: tuple[str, ...]

    def __new__(cls, text: str, *fields: str) -> Self:
        advice = super().__new__(cls, text)
        advice.fields = fields
        return advice


def with_field_names(message: str | Exception, name_of: Callable[[str], str]) -> str:
    """The text of a note or an error. Advice ends with its fields' names, in brackets."""
    text = message.args[0] if isinstance(message, Exception) and message.args else message
    if not isinstance(text, Advice):
        return str(message)
    return f"{text.removesuffix('.')} ({', '.join(map(name_of, text.fields))})."


@contextmanager
def errors_at(place: str) -> Iterator[None]:
    """Begin the message of any `SeqlensError` in the block with `place`, such as "Line 3"."""
    try:
        yield
    except SeqlensError as error:
        raise SeqlensError(f"{place}: {error}") from None
