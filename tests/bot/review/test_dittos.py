"""A comment that points back to another on the same pull request."""

from tests.bot.driver import run

NOTES = "The colour of the header\nis set by the theme.\n\nA footer has no colour.\n"


def test_a_ditto_finds_the_comment_by_any_of_its_lines(github):
    pull = github.open_pull({"notes.md": NOTES})
    pull.comment_on("notes.md", 2, "s/colour/color/", start=1)
    ditto = pull.comment_on("notes.md", 4, "Same as line 1")
    run(pull, min_confidence=0)
    [answer] = [each for each in pull.answers if each.get("in_reply_to_id") == ditto["id"]]
    assert pull.applied(answer) == NOTES.replace("no colour", "no color").encode()
