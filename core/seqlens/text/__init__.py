"""Corpora, cleaning, splits, subwords and generated tasks."""
