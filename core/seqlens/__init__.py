"""A laboratory for sequence-to-sequence translation."""
