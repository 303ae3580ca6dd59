"""The beam player."""
