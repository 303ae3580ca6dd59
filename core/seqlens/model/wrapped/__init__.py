"""Users' own torch models: their vocabularies, their forward function, and their file."""
