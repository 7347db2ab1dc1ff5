"""The failure that users are meant to read."""


class NitmendError(Exception):
    """An expected failure. Its message is one line that names the cause and the remedy."""
