"""Beam, forced and exhaustive decoding, the trace that they return, and the Translator."""
