"""The base of every page's record, and how a record is written in a URL's query."""

from collections.abc import Mapping, Sequence
from typing import Any, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError

Query = Mapping[str, Sequence[str]]

_QUOTED = 60  # characters of a bad value that a note repeats


class BelongsTo:
    """Marks a field that returns to its default when one of the named fields changes."""

    def __init__(self, *owners: str) -> None:
        self.owners = set(owners)


class ViewState(BaseModel):
    """All that decides what a page shows. A field's name is its parameter in the URL."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    present: bool = False

    @classmethod
    def from_query(cls, query: Query) -> tuple[Self, list[str]]:
        """The record, and a note on each value that it could not take as given."""
        values, notes = {}, []
        for name in (name for name in cls.model_fields if name in query):
            values[name], refused = cls._read(name, query[name])
            if refused:
                notes.append(cls.refusal(name, refused, values[name]))
        return cls(**values), notes

    def to_query(self) -> dict[str, list[str]]:
        return as_query(self.model_dump(exclude_defaults=True))

    def edited(self, **changes: Any) -> Self:
        """The record with `changes`, less what belonged to the fields that they change."""
        changed = {name for name, value in changes.items() if value != getattr(self, name)}
        lapsed = {
            name: field.default
            for name, field in type(self).model_fields.items()
            if any(isinstance(mark, BelongsTo) and mark.owners & changed for mark in field.metadata)
        }
        return type(self)(**dict(self) | lapsed | changes)

    @classmethod
    def refusal(cls, name: str, asked: object, shown: object) -> str:
        """A note on what a link asked for, and on what is shown in its place."""
        title = cls.model_fields[name].title or name.removeprefix("tr_").replace("_", " ")
        request = f"The link asks for {title} “{_listed(asked)}”."
        return f"{request} There is no such choice, so the page {instead(shown)}."

    @classmethod
    def _read(cls, name: str, given: Sequence[str]) -> tuple[Any, tuple[str, ...]]:
        """A field's value, and those of `given` that were refused."""
        field = cls.model_fields[name]
        if tuple in map(get_origin, (field.annotation, *get_args(field.annotation))):
            items = dict.fromkeys(filter(None, given))
            refused = tuple(item for item in items if not cls._nearest(name, (item,))[1])
            taken = tuple(item for item in items if item not in refused)
            value, is_valid = cls._nearest(name, taken)
            return value, refused if is_valid else tuple(items)
        value, is_valid = cls._nearest(name, given[-1])
        return value, () if is_valid or not given[-1] else (given[-1],)

    @classmethod
    def _nearest(cls, name: str, given: Any) -> tuple[Any, bool]:
        """`given` as the field's value; else the bound that it passed, or the default."""
        try:
            return getattr(cls(**{name: given}), name), True
        except ValidationError as error:
            limits = error.errors()[0].get("ctx", {})
            return limits.get("le", limits.get("ge", cls.model_fields[name].default)), False


def as_query(values: Mapping[str, Any]) -> dict[str, list[str]]:
    def written(value: object) -> str:
        return str(value).lower() if isinstance(value, bool) else str(value)

    listed = {k: v if isinstance(v, tuple | list) else [v] for k, v in values.items()}
    return {k: [written(item) for item in v] or [""] for k, v in listed.items() if v != [None]}


def instead(shown: object) -> str:
    """The end of a note that begins "so the page"."""
    return "goes without it" if shown in (None, "", ()) else f"shows {_listed(shown)}"


def _listed(value: object) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return text if len(text) <= _QUOTED else f"{text[:_QUOTED]}…"
