"""From a model's name, as users write it, to a back end."""

from models.chat.folder import is_local, locate, read_tuning
from models.chat.protocol import ChatModel


def can_chat(name: str) -> bool:
    """Whether the model follows any instruction. One that Nitmend tuned only revises code."""
    return not is_local(name) or read_tuning(locate(name)) is None


def open_chat_model(
    name: str, *, base_url: str | None, api_key: str | None, timeout: float
) -> ChatModel:
    """Nothing is loaded or contacted until the first question."""
    if is_local(name):
        from models.chat.local import LocalModel

        return LocalModel(name, timeout=timeout)
    from models.chat.endpoint import Endpoint

    return Endpoint(name, base_url=base_url, api_key=api_key, timeout=timeout)
