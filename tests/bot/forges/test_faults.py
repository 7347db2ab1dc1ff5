"""Each outside call of a run fails in turn. One more event then leaves all as a clean run does."""

import re
from contextlib import suppress
from functools import partial

import pytest
import requests

from bot.forges.protocol import ForgeError
from bot.review.markers import without_marker
from tests.bot.driver import REMOVE, REMOVED, RENAME, SOURCE
from tests.bot.forges.driver import installed

INSULT = "You are an idiot. Only a moron would write this garbage."
FAULTS = ("502 before", "502 after", "timeout before", "timeout after", "throttle", "kill")


class Killed(SystemExit):
    pass


class Network:
    """All that the bot sends, to the forge and to the alert webhook, passes through here."""

    def __init__(self, monkeypatch, forge, slack):
        self._forge, self._slack = forge, slack
        self.plan(None, None)
        # Looking for a proxy would take a quarter of the time.
        monkeypatch.setattr(requests.sessions, "get_environ_proxies", lambda *_, **__: {})
        send = requests.adapters.HTTPAdapter.send
        monkeypatch.setattr(
            requests.adapters.HTTPAdapter,
            "send",
            lambda adapter, request, **k: self._pass(request, partial(send, adapter, request, **k)),
        )

    def plan(self, fault, at):
        self._fault, self._at, self.calls = fault, at, []

    def _pass(self, request, send):
        query = request.path_url.endswith("/graphql") and "mutation" not in str(request.body)
        writes = request.method != "GET" and not query
        self.calls.append((f"{request.method} {request.path_url}", writes))
        number = len(self.calls) - 1
        # A read that fails once is only repeated. So it fails for good, and ends the run.
        if not writes and number - 1 == self._at and self.calls[-1] == self.calls[-2]:
            self._at = number
        if self._fault == "kill" and number >= self._at:
            raise Killed  # Also for whatever the dying run would still like to send.
        fault = self._fault if number == self._at else ""
        server = self._slack if request.url.startswith(self._slack.url + "/") else self._forge
        if fault.startswith("502"):
            server.fail(request.method, "", 502, stored=fault.endswith("after"))
        if fault == "throttle":
            server.fail(request.method, "", 429, headers={"Retry-After": 900 if number % 2 else 7})
        if fault == "timeout after":
            send().close()
        if fault.startswith("timeout"):
            raise requests.ReadTimeout
        return send()


def first_review(forge, event):
    """A reply, an edit in two places, a command, and an insult."""
    far_apart = SOURCE.replace("len(items)\n", "len(items)\n" + "    pass\n" * 120)
    pull = forge.open_pull({"shop.py": SOURCE, "long.py": far_apart})
    pull.comment_on("shop.py", 7, REMOVE)
    pull.reply(pull.comment_on("long.py", 2, RENAME), "/nitmend")
    pull.say("/nitmend help")
    pull.say(INSULT, by="passer-by")
    return pull


def later_round(forge, event):
    """One suggestion is applied, one reworded so that it moves, and one withdrawn."""
    pull = forge.open_pull(dict.fromkeys(("a.py", "b.py", "c.py"), SOURCE))
    pull.comment_on("a.py", 7, REMOVE)
    reworded, withdrawn = (pull.comment_on(path, 2, RENAME) for path in ("b.py", "c.py"))
    event(pull)
    pull.push({"a.py": REMOVED})
    reworded["body"] = "s/len/sum/"
    pull.reply(withdrawn, "Never mind, ignore me.")
    pull.say(INSULT, by="passer-by")
    return pull


def outcome(pull, alerts):
    def shown(comments):
        texts = (without_marker(comment["body"]).replace(pull.url, "") for comment in comments)
        return sorted(re.sub(r"\d{10}", "ID", text) for text in texts)

    return {
        "on the code": shown(pull.answers),
        "in the conversation": shown(pull.bot_conversation),
        "labels": pull.labels,
        "unpublished": pull.drafts,
        "alerted": len({text for text in alerts if pull.url + "#" in text}),
    }


@pytest.mark.parametrize("scene", [first_review, later_round])
def test_one_more_event_mends_any_fault(forge, slack, monkeypatch, scene):
    forge.schema = None  # It would take most of the time.
    event = installed(
        forge, alert_webhook=slack.webhook, toxicity_label="heated", toxicity_reply=True
    )
    network = Network(monkeypatch, forge, slack)

    def after(fault, at):
        pull = scene(forge, event)
        network.plan(fault, at)
        with suppress(ForgeError, Killed):
            event(pull)
        calls = network.calls
        network.plan(None, None)
        if fault:
            assert len(calls) > at
            event(pull)
        return outcome(pull, slack.texts), calls

    clean, calls = after(None, None)
    assert (clean["labels"], clean["alerted"], len(clean["on the code"])) == (["heated"], 1, 3)
    for at, (call, writes) in enumerate(calls):
        # A read changes nothing, so it is the same before and after, and in either scene.
        on_reads = [f for f in FAULTS if "after" not in f] if scene is first_review else []
        for fault in FAULTS if writes else on_reads:
            assert after(fault, at)[0] == clean, f"{fault}: {call}"
