"""Several beam widths side by side."""
