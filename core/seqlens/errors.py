"""The errors that a user can cause and mend."""


class SeqlensError(Exception):
    """A mistake in the input. The message names the cause and is shown as it is."""


class DamagedError(SeqlensError):
    """A stored model or run cannot be read."""
