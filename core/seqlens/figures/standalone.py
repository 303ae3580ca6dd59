"""A view as HTML that needs no server and no network."""

import hashlib
import html
from typing import Any

from seqlens.figures.assets import as_literal, stylesheet, view_modules

# A shadow root keeps the styles apart from a notebook's.
_EMBEDDED = """<div data-seqlens="{name}"></div>
<script>{modules}.then(([{{ html }}, {{ render }}]) => {{
for (const host of document.querySelectorAll('[data-seqlens="{name}"]')) {{
  if (host.shadowRoot) continue;
  const root = html("div", {{ class: "seqlens" }});
  host.attachShadow({{ mode: "open" }}).append(html("style", {{}}, {style}), root);
  render(root, {data}, () => {{}});
}}
}});</script>"""

_DOCUMENT = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<body style="font-family: system-ui, sans-serif; max-width: 1680px; margin: auto; padding: 0 16px">
<h1 style="font-size: 20px">{title}</h1>
{view}
</body>
</html>
"""


def standalone_html(view: str, data: dict[str, Any], title: str) -> str:
    """The view as one self-contained file."""
    return document(title, embedded_view(view, data))


def document(title: str, body: str) -> str:
    """A whole page around `body`, which is HTML."""
    return _DOCUMENT.format(title=html.escape(title), view=body)


def opening_on(page: str, query: str) -> str:
    """A standalone page that opens on the view of `query`, such as "frame=7&node=2.1"."""
    tag = f'<meta name="seqlens-view" content="{html.escape(query)}">'
    return page.replace("<title>", f"{tag}\n<title>", 1)


def embedded_view(view: str, data: dict[str, Any]) -> str:
    """The view as a piece of another page, which may hold any number of them."""
    literal = as_literal(data)
    return _EMBEDDED.format(
        name=hashlib.sha256(literal.encode()).hexdigest()[:16],
        modules=view_modules(view),
        style=as_literal(stylesheet(view)),
        data=literal,
    )
