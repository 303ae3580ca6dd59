"""Beam, forced and exhaustive decoding, and the trace that they return."""
