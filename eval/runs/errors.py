"""How a trial says that it cannot run."""

from models.errors import NitmendError


class NotRun(NitmendError):
    """A trial lacks a model, data or hardware. The message says which."""
