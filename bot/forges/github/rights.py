"""What GitHub tells of a token."""

from bot.forges.github.api import GitHubApi


def classic_scopes(api: GitHubApi) -> list[str] | None:
    """Known after the first request. None for the kinds of token that have no scopes."""
    return api._requester.oauth_scopes
