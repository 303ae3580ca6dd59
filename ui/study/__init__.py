"""The widgets of the Teacher forcing and Architectures pages."""
