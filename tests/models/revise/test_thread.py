"""What a thread asks for after its last reply."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.revise.comment.reader import asks_for_change
from models.revise.comment.thread import Ending, Unasked, read_thread
from models.revise.request import Turn

ROLES = {"R": "reviewer", "A": "author", "O": "outsider", "B": "bot"}
REMOVE, RENAME = "R: Please remove this line.", "R: rename `t` to `acc`"
ARGUES = "A: The nightly job reads that output."


def turns(said):
    return [Turn(ROLES[line[0]], line[3:]) for line in said]


def outcome(*said, **options):
    reading = read_thread(turns(said), **options)
    return [ask.comment for ask in reading.asks] or reading.silence


@pytest.mark.parametrize(
    "replies",
    [
        ["R: Never mind."],
        ["R: Wait, ignore me, the docs build needs it"],
        ["R: Please ignore this as I was on an old commit"],
        ["R: My comment can be disregarded."],
        ["R: That no longer applies after the rebase."],
        ["R: Oh, I see what it is for."],
        ["R: I'd keep it, it helps in production."],
        ["R: Not a big deal"],
        ["R: I got it wrong, the job parses this."],
        ["R: We can do that later"],
        ["A: Isn't it what the job parses?", "R: Ack"],
        ["A: The job parses it. I could move it if you like.", "R: Noted."],
        ["R: Hold off until the logger lands"],
        ["R: Please don't, the cron job relies on it"],
        ["R: Turns out that we depend on it."],
        ["R: Ignore, as the file goes away anyhow"],
        ["R: I see. The current output is fine."],
        ["R: The team agreed on this last week."],
        ["A: The nightly job reads that output, and it has no other source. Any doubts?", "R: Ok"],
        ["A: It is slow, and a cache will make it worse.", "R: Ack"],
        ["R: Resolving, we talked it over."],
        ["R: Let's do that in a follow-up PR."],
        [ARGUES, "R: Fair enough 👍"],
        [ARGUES, "R: Acknowledged"],
        [ARGUES, "R: It was only a suggestion."],
        ["O: It is needed.", "R: True."],
    ],
)
def test_a_reviewer_withdraws(replies):
    assert outcome(REMOVE, *replies) is Ending.WITHDRAWN


@pytest.mark.parametrize(
    ("reply", "ending"),
    [
        ("A: Done", Ending.DONE),
        ("A: Thanks, removed in the last push.", Ending.DONE),
        ("R: Done. Please answer each comment next time.", Ending.DONE),
        ("A: No, that is intentional.", Ending.REFUSED),
        ("A: I'd rather not.", Ending.REFUSED),
        ("A: The nightly job needs it", Ending.REFUSED),
        ("A: That's used by the nightly job", Ending.REFUSED),
        ("A: Pushed a fix", Ending.DONE),
        ("A: That line was put there on purpose.", Ending.REFUSED),
        ("A: I'll do that in a separate PR.", Ending.REFUSED),
        ("A: ```suggestion\n    log(total)\n```", Ending.COUNTERED),
    ],
)
def test_other_endings(reply, ending):
    assert outcome(REMOVE, reply) is ending


@pytest.mark.parametrize(
    "replies",
    [
        ["A: Will do."],
        ["A: Sorry about that, I will remove it with the next push", "R: Ok"],
        ["A: Good catch!", "R: 👍"],
        ["A: Why?", "R: It doesn't tell the user anything."],
        ["A: Should we keep it?"],
        ["R: +1"],
        ["R: It fills the log."],
        ["R: It's not used anywhere"],
        ["R: *that"],
        ["R: Correct me if I'm wrong."],
        ["A: Right, nothing needs it."],
        ["A: No", "R: ping"],
        ["O: Never mind. Done. Keep it."],
        ["B: This is a false positive."],
        ["R: > Never mind\n\nAgreed."],
        [ARGUES, "R: But that job is gone."],
        ["A: No, it is needed.", "R: Please do it anyway."],
        ["A: Done", "R: It is still there."],
    ],
)
def test_the_request_stands(replies):
    assert outcome(REMOVE, *replies) == [REMOVE[3:]]


@pytest.mark.parametrize(
    "replies", [[ARGUES, "R: Huh, the more you know."], ["R: Our style guide doesn't forbid it."]]
)
def test_an_unclear_reply_is_for_a_model_to_read_and_with_none_ends_the_offer(replies):
    assert outcome(REMOVE, *replies) is Ending.DISPUTED
    reading = read_thread(turns([REMOVE, *replies]), may_ask=asks_for_change)
    assert (len(reading.asks), reading.unread) == (1, len(replies))


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ([RENAME, "A: Too short for me", "R: ok, `amount` then"], ["rename `t` to `amount`"]),
        ([RENAME, "A: How about `amount`?", "R: Sure"], ["rename `t` to `amount`"]),
        (["R: s/3/5/", "R: Actually, make it 7"], ["s/3/7/"]),
        (["R: Poor name", "A: Maybe `amount`?", "R: LGTM"], ["Rename this to `amount`."]),
        (["R: Say why.", "A: Do you mean explain(code)?", "R: Yes"], ["Use `explain(code)`."]),
        ([RENAME, "R: Also, remove the print."], [RENAME[3:], "Also, remove the print."]),
        ([REMOVE, ARGUES, "R: Please move it to the end."], ["Please move it to the end."]),
        ([RENAME, "R: scratch that, call it `amount`"], ["rename `t` to `amount`"]),
        ([RENAME, "A: I'd call it `amount`", "R: Ack"], ["rename `t` to `amount`"]),
        ([RENAME, "R: not `acc`, `amount`"], ["rename `t` to `amount`"]),
        (["R: rename `t` to `amuont`", "R: *amount"], ["rename `t` to `amount`"]),
        ([RENAME, "A: acc is taken, can I use amount?", "R: ok"], ["rename `t` to `amount`"]),
        ([RENAME, "A: I'd call it `amount`", "R: Even better"], ["rename `t` to `amount`"]),
        (["R: Poor name", "R: e.g. `amount`"], ["Rename this to `amount`."]),
        (["B: Remove this print.", "R: +1"], ["Remove this print."]),
        (["B: Remove this print.", "R: Agreed"], ["Remove this print."]),
        (["B: Remove this print.", "R: yes"], ["Remove this print."]),
        (["O: Remove this print.", "R: Good catch"], ["Remove this print."]),
    ],
)
def test_a_reply_replaces_adds_or_endorses(said, asked):
    assert outcome(*said) == asked


@pytest.mark.parametrize(
    ("said", "why"),
    [
        (["B: Remove this print."], Unasked.UNENDORSED),
        (["O: Remove this print.", "A: Yes"], Unasked.UNENDORSED),
        (["R: @other-bot remove this line"], Unasked.FOR_ANOTHER_BOT),
        (["R: @helper remove this line"], Unasked.FOR_ANOTHER_BOT),
        (["R: Nice work!"], Unasked.NO_REQUEST),
        (["R: ~~Remove this print.~~"], Unasked.NO_REQUEST),
        (["R: ~~Remove this print.~~ My bad, keep it."], Unasked.NO_REQUEST),
        (["R: Remove this print.\n\n**Edit:** never mind, the job reads it"], Unasked.NO_REQUEST),
    ],
)
def test_nothing_is_asked(said, why):
    assert outcome(*said, bots=["helper[bot]"]) is why


def test_an_unclear_preference_for_another_name_ends_the_offer():
    assert outcome(RENAME, "R: Thinking it over, `amount` fits better here") is Ending.DISPUTED
    assert outcome(RENAME, "A: `amount` or `total`?", "R: The first") is Ending.COUNTERED


_WORDS = [REMOVE[3:], RENAME[3:], "Done", "No.", "+1", "Never mind", "`x` then", "Why?", ""]


@given(st.lists(st.tuples(st.sampled_from("RAOB"), st.sampled_from(_WORDS)), max_size=6))
def test_a_strangers_last_word_changes_nothing(pairs):
    said = [REMOVE, *(f"{role}: {body}" for role, body in pairs)]
    for body in _WORDS:
        assert outcome(*said, f"O: {body}") == outcome(*said)
