"""The pictures of a training run: its curves, and its attention at each snapshot."""
