"""The exercises: their handout, references, seeded inputs and classic mistakes."""
