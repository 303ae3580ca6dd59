"""Starting the Streamlit server, for `seqlens app`."""

import sys
import threading
import time
from contextlib import suppress
from importlib import import_module

from streamlit import runtime
from streamlit.web.cli import main

from seqlens.errors import SeqlensError
from seqlens.storage import app_folder


def serve(flags: list[str]) -> None:
    """Run the app until it is stopped. `flags` are Streamlit's own."""
    sys.path.insert(0, str(app_folder()))  # as Streamlit does, but only once a page runs
    import_module("ui.server.offline").forbid_address_lookup()
    threading.Thread(target=_load_default_model, daemon=True).start()
    main(["run", str(app_folder() / "app.py"), *flags], prog_name="streamlit")


def _load_default_model() -> None:
    """Load the default model once the server listens, while the browser fetches the page."""
    while not runtime.exists() or runtime.get_instance().state == runtime.RuntimeState.INITIAL:
        time.sleep(0.05)
    from seqlens.model.config import DEFAULT_MODEL

    with suppress(SeqlensError):  # a page will report it
        import_module("ui.server.models").get_translator(DEFAULT_MODEL)
    import_module("seqlens.runs.library")
