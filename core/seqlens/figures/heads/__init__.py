"""A Transformer's layers and heads."""
