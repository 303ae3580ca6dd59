"""The scores and sentences of an evaluation."""
