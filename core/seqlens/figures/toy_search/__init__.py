"""Three searches over the whole tree of a toy model."""
