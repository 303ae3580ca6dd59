"""The scripts of the lecture: its stage, and the drawings on it."""
