"""The Streamlit parts of the app: a folder for each page, their shared widgets, and the server."""
