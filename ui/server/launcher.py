"""Starting the Streamlit server, for `seqlens app`."""

import sys
import threading
from contextlib import suppress
from importlib import import_module

from streamlit.web.cli import main

from seqlens.errors import SeqlensError
from seqlens.storage import app_folder


def serve(flags: list[str]) -> None:
    """Run the app until it is stopped. `flags` are Streamlit's own."""
    sys.path.insert(0, str(app_folder()))  # as Streamlit does, but only once a page runs
    import_module("ui.server.offline").forbid_address_lookup()
    threading.Timer(0.3, _load_default_model).start()  # once the server listens
    main(["run", str(app_folder() / "app.py"), *flags], prog_name="streamlit")


def _load_default_model() -> None:
    """Load it in the background, while the browser fetches the page."""
    from seqlens.model.config import DEFAULT_MODEL

    with suppress(SeqlensError):  # a page will report it
        import_module("ui.server.models").get_translator(DEFAULT_MODEL)
    import_module("seqlens.runs.library")
