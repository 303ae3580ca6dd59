"""The lecture, the views and the lab as static files, which run seqlens in the reader's browser."""
