"""The widgets of the BLEU page."""
