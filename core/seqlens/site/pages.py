"""The text of the site's files. Each page holds its own script, and the list of the assets."""

import html
from importlib.resources import files
from typing import Any

from seqlens.figures.assets import as_literal, stylesheet, view_modules
from seqlens.site.runtime import PYODIDE, Runtime
from seqlens.storage import shipped_folder

MARK = "This site was built by seqlens"  # in every file that a later build may overwrite

# The policy makes the browser itself refuse any other host, also to a student's code.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="{mark}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<div class="seqlens site"></div>
<script>
{modules}.then(([, {{ render }}]) => render(document.querySelector(".site"), {site}));
</script>
</body>
</html>
"""
_CREDITS = """{mark}, which is under the MIT licence.

It carries Pyodide {pyodide} (Mozilla Public License 2.0, https://github.com/pyodide/pyodide), with
CPython (Python Software Foundation License), and these packages from PyPI. Each has its licence
inside the site's assets.

{wheels}

The shipped models' cards follow. They name the corpora that the models were trained on.

{cards}"""


def page_html(script: str, title: str, site: dict[str, Any]) -> str:
    """The page that calls `script`'s render with `site`."""
    return _PAGE.format(
        mark=MARK,
        title=html.escape(title),
        style=stylesheet(script),
        modules=view_modules(script),
        site=as_literal(site),
    )


def view_module(name: str) -> str:
    """A view as one module, which a page downloads when it first draws that view."""
    return (
        f"export const style = {as_literal(stylesheet(name))};\n"
        f"export const modules = {view_modules(name)};\n"
    )


def worker_script() -> str:
    return files("seqlens.figures.site").joinpath("site_worker.js").read_text("utf-8")


def credits_text(runtime: Runtime) -> str:
    wheels = (" ".join(wheel.name.split("-")[:2]) for wheel in runtime.wheels)
    cards = (card.read_text("utf-8") for card in sorted(shipped_folder().glob("*/README.md")))
    text = _CREDITS.format(
        mark=MARK, pyodide=PYODIDE, wheels="\n".join(wheels), cards="\n".join(cards)
    )
    return f"\ufeff{text}"  # the mark tells a browser the encoding, where the host does not
