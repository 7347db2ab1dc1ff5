"""Outsiders' comments, however long or many, do not hold up a suggestion."""

import pytest

from bot.review import tone
from bot.toolkit import Toolkit
from tests.bot.driver import REMOVE, REMOVED, SOURCE
from tests.bot.forges.driver import applied, run

LONG = "This is wrong, please rename `a` to `b`. " * 1_500


@pytest.fixture
def reading(monkeypatch):
    """Calls the function that it is given with each batch of texts whose tone is read."""
    opened = Toolkit.classifier

    def watch(before):
        class Watched:
            def __init__(self, toolkit):
                self._classifier = opened(toolkit)

            def classify(self, texts):
                before(texts)
                return self._classifier.classify(texts)

        monkeypatch.setattr(Toolkit, "classifier", lambda toolkit: Watched(toolkit))

    return watch


def flooded(forge, comments, text):
    """Each from an account of its own, as a thread or as a reply to the request."""
    pull = forge.open_pull({"shop.py": SOURCE})
    request = pull.comment_on("shop.py", 7, REMOVE)
    for number in range(comments):
        if number % 2:
            pull.reply(request, f"{text} {number}", by=f"passer-by-{number}")
        else:
            pull.comment_on("shop.py", 2, f"{text} {number}", by=f"passer-by-{number}")
    return pull


def test_the_suggestion_is_posted_before_any_tone_is_read(forge, reading):
    pull, answered = flooded(forge, 2, LONG), []
    reading(lambda texts: answered.append(applied(pull) == [REMOVED]))
    run(pull)
    assert set(answered) == {True}


def test_long_comments_are_read_in_part_and_over_several_runs(forge, reading, clock):
    pull, lengths = flooded(forge, 4, LONG), []

    def slowly(texts):
        lengths.extend(map(len, texts))
        clock.now += tone.SECONDS_FOR_OTHERS + 1

    reading(slowly)
    first, second = run(pull), run(pull)
    assert first.warnings == ["The tone of 2 comments is left for the next run."]
    assert (second.warnings, sum(second.sentiments.values()), len(lengths)) == ([], 5, 5)
    assert max(lengths) < 1.01 * tone.MAX_CHARACTERS


def test_more_accounts_cost_no_more_requests(forge):
    def requests(accounts):
        pull = flooded(forge, accounts, "Remove this.")
        forge.requests.clear()
        run(pull)
        assert applied(pull) == [REMOVED]
        return len(forge.requests)

    assert requests(40) == requests(80)
