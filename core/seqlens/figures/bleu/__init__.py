"""The BLEU worksheet."""
