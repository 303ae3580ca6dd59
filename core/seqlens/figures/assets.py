"""The scripts and styles of a view, packed so that they need no build step and no network."""

import json
import posixpath
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_BASE = "common/base.js"


@cache
def view_modules(name: str) -> str:
    """A JavaScript expression: the promise of `[base, view]`, two modules with their imports."""
    modules = [
        {"path": path, "code": _read(path), "imports": _imports(path)}
        for path in _script_paths(name)
    ]
    loader = _read("common/load_modules.js").partition("export default ")[2]
    return f"({loader.strip()})({as_literal(modules)})"


@cache
def stylesheet(name: str) -> str:
    """The .css files beside the view's scripts."""
    styles = (path.removesuffix(".js") + ".css" for path in _script_paths(name))
    return "\n".join(_read(style) for style in styles if (_FOLDER / style).exists())


def as_literal(value: object) -> str:
    """`value` as JavaScript. Without a "<", no text in it can close the script element."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _script_paths(name: str) -> list[str]:
    """The paths of the view's scripts, each after those that it imports."""

    def needed(path: str) -> list[str]:
        return [*(p for imported in _imports(path).values() for p in needed(imported)), path]

    return list(dict.fromkeys([*needed(_BASE), *needed(_scripts()[name])]))


@cache
def _imports(path: str) -> dict[str, str]:
    """The scripts that `path` imports, in its order, by the name that it gives each."""
    code, folder = _read(path), posixpath.dirname(path)
    relative = {posixpath.relpath(other, folder): other for other in _scripts().values()}
    named = {n if n.startswith("../") else f"./{n}": other for n, other in relative.items()}
    places = {name: code.find(f'from "{name}"') for name in named}
    return {n: named[n] for n in sorted(places, key=places.__getitem__) if places[n] >= 0}


@cache
def _scripts() -> dict[str, str]:
    """Every script's path by its name, which is unique."""
    return {file.stem: f"{file.parent.name}/{file.name}" for file in _FOLDER.glob("*/*.js")}


def _read(path: str) -> str:
    return (_FOLDER / path).read_text("utf-8")
