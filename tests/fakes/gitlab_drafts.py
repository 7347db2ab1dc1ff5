"""GitLab's draft notes, on the fake."""

from tests.fakes.loopback import Refusal, Response, route

DRAFTS = "/projects/{id}/merge_requests/{iid}/draft_notes"


class DraftNotes:
    """A mixin. A merge request's `drafts` are those of the token's account."""

    @route("GET", DRAFTS)
    def list_drafts(self, request, *address):
        return self._pull(*address).drafts

    @route("POST", DRAFTS)
    def add_draft(self, request, *address):
        pull, thread = self._pull(*address), request.json.get("in_reply_to_discussion_id")
        if thread and not any(note["discussion_id"] == thread for note in pull.notes):
            raise Refusal(400, "Discussion to reply to cannot be found")
        if thread and any(draft["discussion_id"] == thread for draft in pull.drafts):
            raise Refusal(400, "Discussion has already been taken")
        return Response(201, pull.draft(request.json["note"], thread, request.json.get("position")))

    @route("DELETE", DRAFTS + "/{draft_note_id}")
    def delete_draft(self, request, project, number, draft_id):
        pull = self._pull(project, number)
        if not any(draft["id"] == int(draft_id) for draft in pull.drafts):
            raise Refusal(404, "404 Not found")
        pull.drafts[:] = [draft for draft in pull.drafts if draft["id"] != int(draft_id)]
        return Response(204)

    @route("POST", DRAFTS + "/bulk_publish")
    def publish_drafts(self, request, *address):
        """A draft that makes no valid note is dropped in silence."""
        pull = self._pull(*address)
        drafts, pull.drafts = pull.drafts, []
        notes = list(filter(None, (self._published(pull, draft) for draft in drafts)))
        pull.bot_reviews += [notes] if notes else []
        for note in notes:
            self.on_note(pull, note, "create")
        return Response(204)

    def _published(self, pull, draft):
        body, position = self._text(draft["note"]), draft["position"]
        if draft["discussion_id"]:
            thread = [n for n in pull.notes if n["discussion_id"] == draft["discussion_id"]]
            pull.resolved -= {note["id"] for note in thread}
            return thread and pull.reply(thread[0], body, by=self.account)
        if not position:
            return pull.say(body, by=self.account)
        return pull.takes_thread(position) and pull.start_thread(position, body)
