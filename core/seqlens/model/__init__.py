"""The encoder, attention, the decoder and the checkpoint format."""
