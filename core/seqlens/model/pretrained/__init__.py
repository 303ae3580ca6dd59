"""Encoder-decoder models of the transformers library, which is imported only to load one."""
