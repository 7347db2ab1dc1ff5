"""What only GraphQL tells of a pull request's threads."""

from dataclasses import dataclass, field

from bot.forges.github.api import GitHubApi
from bot.forges.protocol import Forbidden, Gone, Rejected

_QUERY = """
query($owner: String!, $name: String!, $number: Int!, $cursor: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      id
      reviewThreads(first: 100, after: $cursor) {
        nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}"""


@dataclass
class ThreadStates:
    """A thread goes by the number of its first comment."""

    pull: str | None = None
    threads: dict[str, str | None] = field(default_factory=dict)
    """GraphQL's ids, as is `pull`."""
    resolved: set[int] = field(default_factory=set)


def thread_states(api: GitHubApi, repository: str, number: int) -> ThreadStates | None:
    """None if GraphQL will not tell us."""
    if api.is_anonymous:
        return None
    owner, name = repository.split("/")
    states, cursor = ThreadStates(), None
    while True:
        try:
            data = api.query(_QUERY, owner=owner, name=name, number=number, cursor=cursor)
        except (Forbidden, Gone, Rejected):
            return None
        if not (pull := ((data or {}).get("repository") or {}).get("pullRequest")):
            return None
        states.pull, page = pull.get("id"), pull["reviewThreads"]
        for thread in page["nodes"]:
            for first in thread["comments"]["nodes"]:
                states.threads[str(first["fullDatabaseId"])] = thread.get("id")
                if thread["isResolved"]:
                    states.resolved.add(int(first["fullDatabaseId"]))
        if not page["pageInfo"]["hasNextPage"]:
            return states
        cursor = page["pageInfo"]["endCursor"]
