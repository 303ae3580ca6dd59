"""The recurrent family: encoder, attention and decoder."""
