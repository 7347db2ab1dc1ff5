"""From a model's name, as users write it, to a back end."""

from models.chat.protocol import ChatModel

SHIPPED = "local"
LOCAL_PREFIX = "local:"


def is_local(name: str) -> bool:
    return name == SHIPPED or name.startswith(LOCAL_PREFIX)


def can_chat(name: str) -> bool:
    """Whether the model follows any instruction. One that Nitmend tuned only revises code."""
    if not is_local(name):
        return True
    from models.chat.folder import locate, read_tuning

    return read_tuning(locate(name)) is None


def open_chat_model(
    name: str, *, base_url: str | None, api_key: str | None, timeout: float
) -> ChatModel:
    """Nothing is loaded or contacted until the first question."""
    if is_local(name):
        from models.chat.local import LocalModel

        return LocalModel(name, timeout=timeout)
    from models.chat.endpoint import Endpoint

    return Endpoint(name, base_url=base_url, api_key=api_key, timeout=timeout)
