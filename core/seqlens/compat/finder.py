"""The import hook that answers for the old names of the table."""

import inspect
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from seqlens.compat.table import MOVED, RENAMED_PARAMETERS

_OLD_MODULES = {f"seqlens.{old.partition(':')[0]}" for old in MOVED}


class OldNames:
    """Makes up a module that is gone, and gives one that lost some names a `__getattr__`."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _OLD_MODULES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:  # a folder of leftover bytecode has none
            spec.loader = _PresentModule(name, spec.origin)
            return spec
        is_package = any(old.startswith(f"{name}.") for old in _OLD_MODULES)
        return ModuleSpec(name, _GoneModule(name, ""), is_package=is_package)


class _PresentModule(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_old_name, module.__name__)


class _GoneModule(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_old_name, module.__name__)


def install() -> None:
    # Streamlit imports the package again when its source changes.
    sys.meta_path[:] = [f for f in sys.meta_path if type(f).__module__ != __name__]
    sys.meta_path.insert(0, OldNames())


def _old_name(module: str, name: str) -> Any:
    old = module.removeprefix("seqlens.")
    if name == "__all__" and old in MOVED:  # for `import *`
        present = [n for n in vars(import_module(f"seqlens.{MOVED[old]}")) if n[0] != "_"]
        return present + [key.partition(":")[2] for key in MOVED if key.startswith(f"{old}:")]
    is_submodule = f"{module}.{name}" in _OLD_MODULES
    new = MOVED.get(f"{old}:{name}") or (old in MOVED and f"{MOVED[old]}:{name}")
    if not new or name.startswith("__") or is_submodule:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    value = _resolve(new)
    is_adapter = new.startswith("compat.")
    advice = value.__doc__ if is_adapter else f"Use seqlens.{new.replace(':', '.')}."
    warnings.warn(f"{module}.{name} is deprecated. {advice}", DeprecationWarning, stacklevel=2)
    return value


@cache
def _resolve(new: str) -> Any:
    module, _, name = new.partition(":")
    value = getattr(import_module(f"seqlens.{module}"), name)
    return _with_keywords(value, RENAMED_PARAMETERS[new]) if new in RENAMED_PARAMETERS else value


def _with_keywords(function: Callable[..., Any], renamed: Mapping[str, str]) -> Callable[..., Any]:
    """`function`, taking its parameters by their old names. `renamed` is from old to new."""

    @wraps(function)
    def old(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **{renamed.get(k, k): v for k, v in keywords.items()})

    signature, before = inspect.signature(function), {new: old for old, new in renamed.items()}
    parameters = [p.replace(name=before.get(p.name, p.name)) for p in signature.parameters.values()]
    vars(old)["__signature__"] = signature.replace(parameters=parameters)
    return old
