"""The views of the homework."""
