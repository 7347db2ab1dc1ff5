"""After an upgrade, nothing that the release posted is posted again."""

import json

from tests.released import scenes
from tests.released.transcripts import restore, transcript
from tests.released.versions import SAMPLES, today


def ids(pull):
    return [entry["id"] for entry in transcript(pull)]


def recorded_pull(forge):
    forge.default_branch[".nitmend.toml"] = "toxicity_reply = true\n"
    entries = json.loads((SAMPLES / f"{scenes.name_of(forge)}-comments.json").read_text())
    return restore(forge, entries)


def test_no_comment_is_added_or_lost_and_the_suggestions_still_apply(forge, tmp_path):
    pull = recorded_pull(forge)
    before = ids(pull)
    for _ in range(2):
        report = scenes.review(today, tmp_path, pull)
        assert (ids(pull), report["suggestions_posted"]) == (before, 0)
    assert scenes.REMOVED.encode() in [
        pull.applied(a) for a in pull.answers if "```sug" in a["body"]
    ]


def test_a_new_request_is_answered_beside_the_old_ones(forge, tmp_path):
    pull = recorded_pull(forge)
    pull.comment_on(scenes.PATH, 8, "s/3/5/")
    before = ids(pull)
    assert scenes.review(today, tmp_path, pull)["suggestions_posted"] == 1
    assert len(ids(pull)) == len(before) + 1
    assert pull.applied(pull.answers[-1]) == scenes.SOURCE.replace("3", "5").encode()


def test_an_old_suggestion_is_seen_to_be_applied(forge, tmp_path):
    pull = recorded_pull(forge)
    before = {entry["id"]: entry["body"] for entry in transcript(pull)}
    pull.push({scenes.PATH: scenes.REMOVED})
    scenes.review(today, tmp_path, pull)
    assert ids(pull) == list(before)
    assert "applied" in pull.answers[0]["body"].lower()
    assert "applied" not in before[pull.answers[0]["id"]].lower()


def test_the_alerts_sent_and_the_tokens_spent_are_remembered(
    release, github, slack, model, tmp_path
):
    """The memory of an alert is keyed by the webhook's address, so the release must run here."""
    github.keeps_retired_fields = True
    pull = scenes.reviewed_pull(github)
    pull.comment_on(scenes.PATH, 9, "Could you make this robust against rounding errors?")
    variables = model.environment | {"NITMEND_ALERT_WEBHOOK": slack.webhook}
    spent = scenes.review(release, tmp_path, pull, **variables)["tokens"]
    asked = len(model.requests)
    assert (len(slack.texts), spent > 0) == (1, True)

    assert scenes.review(today, tmp_path, pull, **variables)["tokens"] == 0
    pull.comment_on(scenes.PATH, 3, "Could you handle the singular here?")
    scenes.review(today, tmp_path, pull, "--budget", spent, **variables)
    assert (len(slack.texts), len(model.requests)) == (1, asked)
