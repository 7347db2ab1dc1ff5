"""GitHub's GraphQL API, as far as Nitmend uses it. Queries are validated against the schema."""

from functools import cache, partial

from graphql import GraphQLError, build_schema, execute_sync, parse, validate

from tests.fakes.loopback import Refusal

SCHEMA = """
scalar BigInt
scalar GitObjectID
enum DiffSide { LEFT RIGHT }
enum PullRequestReviewEvent { APPROVE COMMENT DISMISS REQUEST_CHANGES }
type PageInfo { hasNextPage: Boolean! endCursor: String }
type Comment { id: ID! fullDatabaseId: BigInt }
type Comments { nodes: [Comment] }
type Thread { id: ID! isResolved: Boolean! comments(first: Int!): Comments! }
type Threads { nodes: [Thread] pageInfo: PageInfo! }
type PullRequest { id: ID! reviewThreads(first: Int!, after: String): Threads! }
type Repository { pullRequest(number: Int!): PullRequest }
type Query { repository(owner: String!, name: String!): Repository }

type Review { id: ID! }
type ReviewPayload { pullRequestReview: Review }
type ThreadPayload { thread: Thread }
type ReplyPayload { comment: Comment }
input AddPullRequestReviewInput { pullRequestId: ID! commitOID: GitObjectID body: String }
input AddPullRequestReviewThreadInput {
  pullRequestReviewId: ID path: String body: String!
  line: Int side: DiffSide startLine: Int startSide: DiffSide
}
input AddPullRequestReviewThreadReplyInput {
  pullRequestReviewId: ID pullRequestReviewThreadId: ID! body: String!
}
input SubmitPullRequestReviewInput {
  pullRequestReviewId: ID event: PullRequestReviewEvent! body: String
}
input DeletePullRequestReviewInput { pullRequestReviewId: ID! }
type Mutation {
  addPullRequestReview(input: AddPullRequestReviewInput!): ReviewPayload
  addPullRequestReviewThread(input: AddPullRequestReviewThreadInput!): ThreadPayload
  addPullRequestReviewThreadReply(input: AddPullRequestReviewThreadReplyInput!): ReplyPayload
  submitPullRequestReview(input: SubmitPullRequestReviewInput!): ReviewPayload
  deletePullRequestReview(input: DeletePullRequestReviewInput!): ReviewPayload
}
"""
_RETIRED = "extend type Comment { databaseId: Int }"


class GraphQL:
    """A mixin. Another may add to `graphql_schema` with `extend type`, and to `mutations`."""

    graphql_schema = SCHEMA
    refuses_mutations = False
    keeps_retired_fields = False
    """Set it for an earlier release, which asks for one."""

    def mutations(self):
        return {
            "addPullRequestReview": self._start_review,
            "addPullRequestReviewThread": self._add_thread,
            "addPullRequestReviewThreadReply": self._add_reply,
            "submitPullRequestReview": self._submit_review,
            "deletePullRequestReview": self._delete_review,
        }

    def graphql(self, request):
        text = self.graphql_schema + _RETIRED * self.keeps_retired_fields
        schema, document, errors = _validated(text, request.json["query"])
        if errors:
            raise errors[0]
        root = {name: partial(self._mutate, act) for name, act in self.mutations().items()}
        root["repository"] = self._repository
        result = execute_sync(schema, document, root, variable_values=request.json["variables"])
        for error in result.errors or ():
            if not (error.path and isinstance(error.original_error, GraphQLError)):
                raise error
        return result.formatted

    def _mutate(self, act, info, input):
        if self.read_only or self.refuses_mutations:
            raise GraphQLError("Resource not accessible by integration")
        try:
            return act(input)
        except Refusal as refusal:
            raise GraphQLError(str(refusal.response.body)) from None

    def _repository(self, info, owner, name):
        if f"{owner}/{name}" not in (self.repository, self.former_name):
            raise GraphQLError("Could not resolve to a Repository")
        return {"pullRequest": lambda info, number: _pull_node(self.pulls[number])}

    def _start_review(self, fields):
        pull = self.pulls[int(fields["pullRequestId"].removeprefix("PR_"))]
        pull.refuse_while_pending()
        review = pull.review(fields.get("body", ""), by=self.account, state="PENDING")
        review["commit_id"] = fields.get("commitOID", pull.head)
        return {"pullRequestReview": {"id": review["node_id"]}}

    def _add_thread(self, fields):
        pull, review = self._pending(fields)
        path, last, start = fields["path"], fields["line"], fields.get("startLine")
        if not pull.takes_thread(path, start, last):
            return {"thread": None}  # GitHub gives no error here.
        pull.count_creation(fields["body"])
        own = {"by": self.account, "pull_request_review_id": review["id"]}
        root = pull.comment_on(path, last, fields["body"], start=start, **own)
        return {"thread": _thread_node(pull, root)}

    def _add_reply(self, fields):
        pull, review = self._pending(fields)
        roots = {f"PRRT_{c['id']}": c for c in pull.review_comments if "in_reply_to_id" not in c}
        if not (root := roots.get(fields["pullRequestReviewThreadId"])):
            raise GraphQLError("Could not resolve to a node")
        pull.count_creation(fields["body"])
        reply = pull.reply(root, fields["body"], by=self.account)
        reply["pull_request_review_id"] = review["id"]
        return {"comment": {"id": f"PRRC_{reply['id']}"}}

    def _submit_review(self, fields):
        pull, review = self._pending(fields)
        assert fields["event"] == "COMMENT"
        pull.submit(review, fields.get("body"))
        return {"pullRequestReview": {"id": review["node_id"]}}

    def _delete_review(self, fields):
        pull, review = self._pending(fields)
        pull.discard(review)
        return {"pullRequestReview": {"id": review["node_id"]}}

    def _pending(self, fields):
        for pull in self.pulls.values():
            for review in pull.pending_reviews:
                if review["node_id"] == fields["pullRequestReviewId"]:
                    return pull, review
        raise GraphQLError("Could not resolve to a pending review")


@cache
def _validated(schema_text, query):
    schema, document = build_schema(schema_text), parse(query)
    return schema, document, validate(schema, document)


def _pull_node(pull):
    def threads(info, first, after=None):
        roots = [c for c in pull.review_comments if "in_reply_to_id" not in c]
        end = int(after or 0) + first
        more = {"hasNextPage": len(roots) > end, "endCursor": str(end)}
        return {
            "nodes": [_thread_node(pull, c) for c in roots[end - first : end]],
            "pageInfo": more,
        }

    return {"id": f"PR_{pull.number}", "reviewThreads": threads}


def _thread_node(pull, root):
    number = root["id"]
    comments = {"nodes": [{"id": f"PRRC_{number}", "fullDatabaseId": str(number)}]}
    return {"id": f"PRRT_{number}", "isResolved": number in pull.resolved, "comments": comments}
