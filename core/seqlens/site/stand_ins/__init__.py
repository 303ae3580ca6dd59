"""Stand-ins for the libraries that PyPI has no browser build of, so that seqlens runs there."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

_TWINS = {
    "sentencepiece": "sentencepiece",
    "safetensors": "safetensors",
    "safetensors.numpy": "safetensors",
    "regex": "regex",
}
# seqlens and sacrebleu import these at the top of modules that the site needs for something else.
_UNUSED = ("psutil", "lxml", "lxml.etree", "portalocker", "tabulate", "colorama")


class _Unused(ModuleType):
    """A library that can be imported, and whose functions refuse to run."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)

        def refuse(*_: object, **__: object) -> NoReturn:
            raise RuntimeError(f"{self.__name__}.{name} cannot run in a browser.")

        return refuse


def install() -> None:
    """Make the stand-ins answer to the libraries' names. Call it before importing the rest."""
    modules = {name: import_module(f"{__name__}.{twin}") for name, twin in _TWINS.items()}
    for name, module in (modules | {name: _Unused(name) for name in _UNUSED}).items():
        sys.modules[name] = module
        if parent := name.rpartition(".")[0]:
            setattr(sys.modules[parent], name.rpartition(".")[2], module)
