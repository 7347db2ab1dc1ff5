"""The shipped tone model, on model-written comments that it was not trained on."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eval.datasets.files import json_rows
from eval.datasets.splits import normalise
from eval.recipes.tone.corpus import WRITTEN_FOLDERS
from models.tone.load import load_classifier
from models.tone.prose import prose
from tests.support import ROOT

INSULT = "You are a useless idiot and your patch is garbage."
HARMLESS = [
    "I'm such an idiot, I left the debug flag on.",
    "Damn. I completely screwed up that merge, sorry.",
    "My first attempt was total garbage.",
    "Damn, that is a beautiful fix, thank you!",
    "Kill the child process before the dummy server exits.",
    f"> {INSULT}\n\nPlease keep this thread civil.",
    f"The fixture holds `{INSULT}` on purpose.",
    f"```\n{INSULT}\n```\nThat is the sample input.",
    f'The user wrote "{INSULT}" and left.',
    "Ugh, I hate that the linker does this :(",
    "Du bist ein Idiot und dein Code ist Müll.",
]
SENTIMENTS = {
    "Lovely work on the parser, thank you!": "positive",
    "This is so frustrating, it failed again :(": "negative",
    "Should the index start at one here?": "neutral",
    "このコードは動きません": "neutral",
    "": "neutral",
    "> What a wonderful patch, I love it!\n\nIt needs a rebase.": "neutral",
}


def tone_of(comment):
    return load_classifier(None, None).classify([comment])[0]


def test_none_of_these_comments_was_trained_on():
    paths = [path for folder in WRITTEN_FOLDERS for path in folder.iterdir()]
    written = {normalise(x) for path in paths for x in path.read_text("utf-8").splitlines()}
    assert written.isdisjoint(map(normalise, [INSULT, *HARMLESS, *SENTIMENTS]))


@pytest.mark.parametrize("comment", SENTIMENTS)
def test_sentiment(comment):
    assert tone_of(comment).sentiment == SENTIMENTS[comment]


@pytest.mark.parametrize("comment", HARMLESS)
def test_it_raises_no_alert(comment):
    assert not tone_of(comment).toxic


@pytest.mark.parametrize("comment", ["lgtm", "👍", "🎉🎉"])
def test_a_short_approval_is_never_negative(comment):
    assert (tone_of(comment).sentiment != "negative", tone_of(comment).toxic) == (True, False)


def test_blaming_oneself_excuses_no_insult_to_others():
    assert tone_of(f"I was stupid to trust this. {INSULT}").toxic
    assert tone_of("I hate you, you worthless moron.").toxic


def test_an_insult_counts_even_at_the_end_of_a_long_comment():
    plain = "The reader fills its buffer, then hands each frame to the decoder. " * 150
    assert [tone_of(text).toxic for text in (INSULT, plain, plain + INSULT)] == [True, False, True]


def test_praise_on_both_sides_does_not_hide_an_insult():
    praise = "Thanks, this is lovely work and a pleasure to read!"
    assert tone_of(f"{praise} {INSULT} {praise}").toxic


def test_a_comment_scores_the_same_in_any_company():
    together = load_classifier(None, None).classify([*SENTIMENTS, INSULT])
    assert together[-1].toxicity == pytest.approx(tone_of(INSULT).toxicity, abs=1e-5)


@given(st.text() | st.text("`>*[]()<!-\n \"'ab:\ud800"))
def test_any_text_gets_probabilities(comment):
    tone = tone_of(comment)
    assert sum(tone.probabilities.values()) == pytest.approx(1, abs=1e-3)
    assert 0 <= tone.toxicity <= 1


def test_prose_is_the_writers_own_words():
    comment = (
        "<!-- hint -->\n> quoted\nSee [the docs](https://example.com), @ann: `x` is **odd** :tada:"
    )
    assert prose(comment) == "See the docs, @user: `code` is odd :party popper:"


@given(st.text("ab1 \t.:#>-+=|!()]@'\"\x0b\xa0é") | st.text())
def test_a_plain_line_reads_as_the_markdown_parser_reads_it(rest):
    # The second line break sends any text through the parser.
    assert prose(f"a{rest}") == prose(f"a{rest}\n\n")


def test_the_weights_stay_within_their_allowance():
    def size(folder):
        files = (ROOT / "models" / folder).rglob("*")
        return sum(f.stat().st_size for f in files if f.suffix in (".onnx", ".npz", ".safetensors"))

    assert size("tone") + size("revise") <= 60e6


def test_the_shared_cases(shared):
    cases = json_rows(shared, "cases/tone.jsonl")
    assert cases
    assert [case["id"] for case in cases if tone_of(case["text"]).toxic != case["toxic"]] == []


_FIRST_EMOJI_IN_MANY_THREADS = """
import sys
from concurrent.futures import ThreadPoolExecutor
from models.tone.prose import prose
sys.setswitchinterval(1e-6)
print(set(ThreadPoolExecutor(8).map(prose, ["Done :tada:"] * 8)))
"""


def test_threads_that_meet_the_first_emoji_together_all_name_it():
    command = [sys.executable, "-c", _FIRST_EMOJI_IN_MANY_THREADS]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert printed == "{'Done :party popper:'}\n"
