"""Many comments as one review: GitHub's pending review, by GraphQL."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from bot.forges.facts import Thread
from bot.forges.github import payloads
from bot.forges.github.api import GitHubApi, Json, tells_of_throttling
from bot.forges.github.threads import ThreadStates
from bot.forges.protocol import Draft, ForgeError, Gone, Patiently, Rejected, Throttled

_BATCH = 20
"""Comments in one request. GitHub ends a request that takes over ten seconds."""
_INPUTS = {
    "addPullRequestReview": ("AddPullRequestReviewInput", "pullRequestReview"),
    "addPullRequestReviewThread": ("AddPullRequestReviewThreadInput", "thread"),
    "addPullRequestReviewThreadReply": ("AddPullRequestReviewThreadReplyInput", "comment"),
    "submitPullRequestReview": ("SubmitPullRequestReviewInput", "pullRequestReview"),
    "deletePullRequestReview": ("DeletePullRequestReviewInput", "pullRequestReview"),
}

Mutation = tuple[str, Json]


class PendingReviews:
    def __init__(self, api: GitHubApi, pull: str, account: Callable[[], str | None]) -> None:
        self._api, self._pull, self._account = api, pull, account
        self.pending: list[Json] = []
        """As last listed. GitHub shows only the token's own."""
        self._is_stale = False

    def note(self, reviews: Sequence[Json]) -> None:
        self.pending = [review for review in reviews if not review.get("submitted_at")]

    def clear(self, is_ours: Callable[[str], bool]) -> bool:
        if self._is_stale:
            self.note(list(self._api.pages(f"{self._pull}/reviews")))
        self._is_stale = True
        for review in filter(self._is_by_our_account, list(self.pending)):
            if not self._is_ours(review, is_ours):
                return False
            self._delete(review)
            self.pending.remove(review)
        return True

    def publish(
        self, drafts: Sequence[Draft], nodes: ThreadStates, start: Json, patiently: Patiently
    ) -> None:
        """`start` holds the review's commit and its body while it is pending."""
        started = patiently(
            partial(self._one, "addPullRequestReview", {"pullRequestId": nodes.pull} | start)
        )
        review = {"pullRequestReviewId": started}
        additions = [m for draft in drafts if (m := _addition(draft, nodes, review))]
        added: list[Json] = []
        for first in range(0, len(additions), _BATCH):
            patiently(partial(self._add, additions[first : first + _BATCH], added))
        if not added:
            raise Rejected("GitHub took none of the review's comments.")
        submission = review | {"event": "COMMENT", "body": ""}
        patiently(partial(self._one, "submitPullRequestReview", submission))

    def _is_by_our_account(self, review: Json) -> bool:
        account = self._account()
        return payloads.login(review) == account if account else payloads.is_bot(review)

    def _is_ours(self, review: Json, is_ours: Callable[[str], bool]) -> bool:
        """A person who shares the account may have begun it, or added to ours."""
        body = review.get("body") or ""
        if body and not is_ours(body):
            return False
        try:
            comments = list(self._api.pages(f"{self._pull}/reviews/{review['id']}/comments"))
        except Gone:
            comments = []
        return bool(body or comments) and all(is_ours(c.get("body") or "") for c in comments)

    def _delete(self, review: Json) -> None:
        try:
            self._one("deletePullRequestReview", {"pullRequestReviewId": review.get("node_id")})
        except ForgeError:
            # A racing run may have deleted or submitted it.
            with suppress(Gone, Rejected):
                self._api.change("DELETE", f"{self._pull}/reviews/{review['id']}")

    def _one(self, name: str, fields: Json) -> Any:
        data, errors = self._api.mutate(_document([("", name, "input")]), input=fields)
        if made := _made(name, data.get(name)):
            return made.get("id")
        _raise_if_throttled(errors)
        raise Rejected(f"GitHub refused {name}.")

    def _add(self, unsent: list[Mutation], added: list[Json]) -> None:
        """What GitHub takes moves from `unsent` to `added`, so that a retry sends only the rest."""
        named = {f"c{number}": mutation for number, mutation in enumerate(unsent)}
        document = _document([(f"{key}: ", name, key) for key, (name, _) in named.items()])
        inputs = {key: fields for key, (_, fields) in named.items()}
        data, errors = self._api.mutate(document, len(unsent), **inputs)
        for key, mutation in named.items():
            if made := _made(mutation[0], data.get(key)):
                added.append(made)
                unsent.remove(mutation)
        if unsent:
            _raise_if_throttled(errors)


def _addition(draft: Draft, nodes: ThreadStates, review: Json) -> Mutation | None:
    fields, target = review | {"body": draft.body}, draft.target
    if isinstance(target, Thread):
        if not (node := nodes.threads.get(target.id)):
            return None
        return "addPullRequestReviewThreadReply", fields | {"pullRequestReviewThreadId": node}
    fields |= {"path": target.path, "line": target.span.last, "side": "RIGHT"}
    if len(target.span) > 1:
        fields |= {"startLine": target.span.first, "startSide": "RIGHT"}
    return "addPullRequestReviewThread", fields


def _document(calls: Sequence[tuple[str, str, str]]) -> str:
    """Each call is an alias, a mutation and a variable. Users' text goes only in variables."""
    variables = ", ".join(f"${key}: {_INPUTS[name][0]}!" for _, name, key in calls)
    fields = "\n".join(
        f"  {alias}{name}(input: ${key}) {{ {_INPUTS[name][1]} {{ id }} }}"
        for alias, name, key in calls
    )
    return f"mutation({variables}) {{\n{fields}\n}}"


def _made(name: str, payload: Json | None) -> Json | None:
    return (payload or {}).get(_INPUTS[name][1])


def _raise_if_throttled(errors: Sequence[Json]) -> None:
    if any(tells_of_throttling(f"{e.get('type')} {e.get('message')}") for e in errors):
        raise Throttled("GitHub throttled the review. Run again in a minute.")
