"""The entry point: `streamlit run app.py`, or `seqlens app`."""

from ui.navigation import run_app

run_app()
