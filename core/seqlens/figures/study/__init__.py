"""Teacher forcing and architectures, compared."""
