"""The scripts and styles in web/, joined so that they need no build step and no network."""

import re
from functools import cache
from pathlib import Path

_WEB = Path(__file__).parent / "web"
_IMPORT = re.compile(r'^import [^;]* from "\./([\w/]+)\.js";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


@cache
def script(name: str) -> str:
    """A view with all that it imports, in one scope. It defines `render(root, data, send)`."""
    sources = (_EXPORT.sub("", _IMPORT.sub("", _read(f"{m}.js"))) for m in _modules(name))
    return "\n".join(sources)


@cache
def stylesheet(name: str) -> str:
    """The .css files beside the view's scripts."""
    return "\n".join(_read(f"{m}.css") for m in _modules(name) if (_WEB / f"{m}.css").exists())


def _modules(name: str) -> list[str]:
    def needed(module: str) -> list[str]:
        imports = _IMPORT.findall(_read(f"{module}.js"))
        return [*(m for imported in imports for m in needed(imported)), module]

    return list(dict.fromkeys(["base", *needed(name)]))


def _read(file: str) -> str:
    return (_WEB / file).read_text("utf-8")
