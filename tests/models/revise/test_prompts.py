from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.errors import NitmendError
from models.revise.checks import first_fault
from models.revise.history import Example, append_history
from models.revise.llm.examples.pool import starter_examples, starter_pool
from models.revise.llm.opening import open_generator
from models.revise.llm.prompts.tuned import TunedPrompt
from models.revise.request import Request
from tests.fakes.openai import API_KEY, MODEL

REQUEST = Request("a.py", "def f(xs):\n    return xs[0]\n", 2, 2, "What if the list is empty?")


def sent(fake, request=REQUEST, **choices):
    fake.default = "```\npass\n```"
    choices = {"examples": None, "shots": 3, "persona": False, "prompt": "p1"} | choices
    generator = open_generator(MODEL, base_url=fake.url, api_key=API_KEY, timeout=30, **choices)
    generator.generate(request)
    return fake.requests[-1]["messages"]


def test_the_papers_advice_is_three_examples_and_no_persona(model):
    [message] = sent(model)
    assert message["content"].count("## Example") == 3
    assert REQUEST.comment in message["content"]


def test_zero_shot_with_a_persona(model):
    persona, task = sent(model, shots=0, persona=True)
    assert (persona["role"], "Python" in persona["content"]) == ("system", True)
    assert "Example" not in task["content"]


def test_the_three_prompts_differ_with_a_comment_and_without(model):
    requests = REQUEST, replace(REQUEST, comment="")
    texts = [
        sent(model, r, shots=0, prompt=p)[0]["content"]
        for p in ("P1", "P2", "P3")
        for r in requests
    ]
    assert len(set(texts)) == 6
    assert not any("comment" in text.lower() for text in texts[1::2])


def test_a_prompt_of_ones_own_treats_the_comment_as_text(model, tmp_path):
    (tmp_path / "mine.jinja").write_text("Do: {{ comment }}\n{{ code }}")
    request = replace(REQUEST, comment="{{ 7 * 7 }}")
    [message] = sent(model, request, prompt=str(tmp_path / "mine.jinja"))
    assert message["content"].startswith("Do: {{ 7 * 7 }}\n```\ndef f")


@pytest.mark.parametrize(
    ("text", "message"),
    [("{{ kode }}", "uses `kode`"), ("Fix it", "never shows the code"), ("{% if %}", "line 1")],
)
def test_a_faulty_prompt_is_named(model, tmp_path, text, message):
    (tmp_path / "mine.jinja").write_text(text)
    with pytest.raises(NitmendError, match=message):
        sent(model, prompt=str(tmp_path / "mine.jinja"))


def test_the_nearest_of_ones_own_examples_is_chosen(model, tmp_path):
    comments = ["Use a logger.", "This fails if the list is empty.", "Close the file."]
    rows = [
        Example(c, replace(REQUEST, comment=c), "def f(xs):\n    return xs\n") for c in comments
    ]
    append_history(tmp_path / "history.jsonl", rows)
    [message] = sent(model, shots=1, examples=tmp_path / "history.jsonl")
    assert [c for c in comments if c in message["content"]] == [comments[1]]


def test_each_starter_example_is_a_sound_change_and_is_never_its_own_example():
    for example in starter_examples():
        request = example.request
        assert example.revised != request.source
        assert "parse" not in (first_fault(request, example.revised) or "")
        assert example.id not in {each.id for each in starter_pool().nearest(request, 3)}


_LINES = st.lists(st.sampled_from(["a()", "  b = 1", "\tc", "", "- A A", "+ x"]), max_size=5)


@given(_LINES, _LINES)
def test_the_tuned_format_reads_back_what_it_writes(old, new):
    source, revised = ("".join(f"{x}\n" for x in ["top", *lines, "end"]) for lines in (old, new))
    question = TunedPrompt().ask(Request("a.txt", source, 1, 1, "Change it."))
    found = [each.revised for each in question.read(question.answer_for(revised))]
    assert found[:1] == ([] if revised == source else [revised])


def test_the_tuned_format_is_as_trained_models_know_it():
    question = TunedPrompt().ask(REQUEST)
    assert question.messages[0].content == (
        "z def f(xs):\nA     return xs[0]\nReview: What if the list is empty?\nEdit:"
    )
    assert question.answer_for("def f(xs):\n    return xs\n") == "- A A\n+     return xs"
