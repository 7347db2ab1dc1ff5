"""A toxic comment reaches maintainers once, and the public only if they opt in."""

import json

import pytest

from bot.forges.protocol import Unavailable
from bot.review.markers import without_marker
from tests.bot.driver import SOURCE, run
from tests.fakes.openai import OUT_OF_CREDIT

INSULT = "You are an idiot. Only a moron would write this garbage."


@pytest.fixture
def pull(github):
    pull = github.open_pull({"shop.py": SOURCE})
    pull.review("Looks fine.")
    return pull


def test_one_private_alert_with_a_link_even_after_an_edit(pull, slack):
    comment = pull.say(INSULT, by="passer-by")
    for suffix in ("", "", " Really."):
        comment["body"] += suffix
        report = run(pull, alert_webhook=slack.webhook)
    [text] = slack.texts
    assert comment["html_url"] in text
    assert (pull.answers, pull.labels, len(pull.bot_conversation)) == ([], [], 1)
    assert "toxic" not in (pull.summary + json.dumps(report.as_json())).lower()


def test_a_comment_that_is_edited_into_an_insult_alerts(pull, slack):
    comment = pull.say("Thanks!")
    run(pull, alert_webhook=slack.webhook)
    comment["body"] = INSULT
    run(pull, alert_webhook=slack.webhook)
    assert len(slack.texts) == 1


@pytest.mark.parametrize("body", [INSULT, "Thanks!"])
def test_before_a_review_the_memory_is_kept_whatever_the_tone(github, slack, body):
    pull = github.open_pull({"shop.py": SOURCE})
    pull.say(body, by="contributor")
    for _ in range(2):
        run(pull, alert_webhook=slack.webhook)
    assert without_marker(pull.summary) == ""
    assert len(slack.texts) == (body == INSULT)


def test_the_run_that_loses_a_race_sends_no_alert(github, pull, slack):
    pull.say(INSULT)
    github.before("POST", "/issues/1/comments", lambda: run(pull, alert_webhook=slack.webhook))
    run(pull, alert_webhook=slack.webhook)
    assert len(slack.texts) == 1


def test_a_failed_alert_is_sent_by_the_next_run_and_not_shown_in_public(pull, slack):
    pull.say(INSULT)
    slack.fail("POST", "", 500)
    report = run(pull, alert_webhook=slack.webhook)
    assert (report.warnings, report.failures) == ([], [])
    assert report.private_warnings == [
        "The alert webhook answered 500. Check NITMEND_ALERT_WEBHOOK."
    ]
    run(pull, alert_webhook=slack.webhook)
    assert len(slack.texts) == 1


def test_under_a_new_webhook_no_old_comment_counts_as_alerted(pull, slack):
    comments = [pull.say(f"Thanks for part {number}!") for number in range(12)]
    run(pull, alert_webhook=f"{slack.url}/services/former-path")
    for comment in comments:
        comment["body"] = INSULT
    run(pull, alert_webhook=slack.webhook)
    assert len(slack.texts) == len(comments)


def test_a_label_that_could_not_be_set_is_set_by_the_next_run(github, pull, slack):
    pull.say(INSULT)
    github.fail("POST", "/labels", 502, times=3)
    options = {"alert_webhook": slack.webhook, "toxicity_label": "heated"}
    with pytest.raises(Unavailable):
        run(pull, **options)
    run(pull, **options)
    assert (pull.labels, len(slack.texts)) == (["heated"], 1)


def test_a_kinder_wording_is_added_and_cannot_mention_anyone(pull, slack, model):
    model.default = "Could we simplify this? <!channel> @here"
    pull.say(INSULT)
    report = run(pull, alert_webhook=slack.webhook, model=model)
    [text] = slack.texts
    assert "Could we simplify this?" in text
    assert "<!channel>" not in text
    assert "@here" not in text
    assert report.tokens == 0


def test_an_outsiders_insult_reaches_no_model(pull, slack, model):
    pull.say(INSULT, by="passer-by")
    run(pull, alert_webhook=slack.webhook, model=model)
    assert (len(slack.texts), model.requests) == (1, [])


def test_the_alert_goes_out_when_the_model_fails(pull, slack, model):
    model.default = OUT_OF_CREDIT
    pull.say(INSULT)
    assert not run(pull, alert_webhook=slack.webhook, model=model).warnings
    assert len(slack.texts) == 1


def test_the_opt_in_label_and_one_gentle_reply(pull):
    root = pull.comment_on("shop.py", 2, INSULT, by="passer-by")
    for _ in range(2):
        run(pull, toxicity_label="heated", toxicity_reply=True)
        pull.reply(root, INSULT, by="passer-by")
    [reply] = pull.answers
    assert "gentle note" in reply["body"]
    assert "passer-by" not in reply["body"]
    assert pull.labels == ["heated"]


@pytest.mark.parametrize(
    "body",
    [
        "I'm an idiot, I forgot the import. My bad :(",
        "We need to kill the child process before the dummy server dies.",
        f"> {INSULT}\n\nPlease keep to the code.",
        f"The fixture is:\n```\n{INSULT}\n```",
        "lgtm",
        "🎉🎉",
        "この関数は長すぎると思います。",
    ],
)
def test_harmless_comments_raise_no_alert(pull, slack, body):
    pull.say(body)
    run(pull, alert_webhook=slack.webhook)
    assert not slack.texts


def test_a_dry_run_sends_no_alert(pull, slack):
    pull.say(INSULT)
    run(pull, alert_webhook=slack.webhook, dry_run=True)
    assert not slack.texts
