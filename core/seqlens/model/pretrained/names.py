"""The name of an outside model: hf:PLACE, with any options as in hf:PLACE?from=en&to=de."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from seqlens.errors import SeqlensError
from seqlens.model.config import PRETRAINED

_FIELDS = {"from": "source", "to": "target", "prefix": "prefix", "revision": "revision"}
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
_HUB_PAGE = re.compile(r"^(https?://)?(www\.)?(huggingface|hf)\.co/|(/tree/main)?/?$")
_LONGEST_OPTION = 200


@dataclass(frozen=True)
class PretrainedName:
    """Where a model is, and what it is asked to do. None leaves a choice to the model."""

    place: str  # a name on the Hugging Face Hub, or a folder
    source: str | None = None  # language codes
    target: str | None = None
    prefix: str | None = None
    revision: str | None = None

    @classmethod
    def parse(cls, name: str) -> Self:
        place, _, query = name.removeprefix(PRETRAINED).partition("?")
        options = {}
        for key, _, value in (part.partition("=") for part in query.split("&") if part):
            if key not in _FIELDS:
                raise SeqlensError(f"A model's name takes {', '.join(_FIELDS)}, but not {key}.")
            if len(value) > _LONGEST_OPTION:
                raise SeqlensError(f"A model's {key} has {_LONGEST_OPTION} characters at most.")
            options[_FIELDS[key]] = unquote(value).strip()
        if not place.strip():
            raise SeqlensError(f"Name a model or a folder, as in {PRETRAINED}google-t5/t5-small.")
        return cls(place.strip(), **options)

    def __str__(self) -> str:
        given = ((key, getattr(self, field)) for key, field in _FIELDS.items())
        query = "&".join(f"{key}={_escaped(value)}" for key, value in given if value is not None)
        return f"{PRETRAINED}{self.place}{'?' * bool(query)}{query}"

    @property
    def folder(self) -> Path | None:
        path = Path(self.place).expanduser()
        return path if path.is_dir() else None

    @property
    def repository(self) -> str:
        """Its name on the Hub, also if the address of its page was pasted."""
        name = _HUB_PAGE.sub("", self.place)
        if not _HUB_NAME.fullmatch(name):
            raise SeqlensError(f"{self.place} is neither a folder nor a name like OWNER/MODEL.")
        return name

    def absolute(self) -> Self:
        """The same model, named so that it is found from any working folder."""
        return replace(self, place=str(self.folder.resolve()) if self.folder else self.repository)


def _escaped(value: str) -> str:
    return value.replace("%", "%25").replace("&", "%26")
