"""With a model set, the model decides. Each test goes through the real client."""

import json
import os
import subprocess
from dataclasses import replace

import pytest

from bot.settings import Settings
from bot.toolkit import Toolkit
from models.revise.request import Request
from tests.fakes.openai import API_KEY, MODEL, Failure, Reply, edit, edits, fenced, refusal
from tests.models.revise.marked import request_for
from tests.support import NITMEND

CART = """\
import math


def mean(prices):
    print("averaging")
»    return sum(prices) / len(prices)
"""
GUARD = request_for("cart.py", CART, "This fails for an empty cart.")
OLD = "    return sum(prices) / len(prices)\n"
NEW = f"    if not prices:\n        return 0\n{OLD}"
GUARDED = GUARD.source.replace(OLD, NEW)
SPELLED_OUT = replace(GUARD, start_line=5, end_line=5, comment="Remove this line.")
PRINT = '    print("averaging")\n'


def reviser_for(fake, **settings):
    settings = Settings(model=MODEL, openai_base_url=fake.url, openai_api_key=API_KEY, **settings)
    return Toolkit(settings).reviser


def posts(choice):
    return choice.proposal.revised is not None and choice.proposal.confidence >= choice.threshold


def test_the_models_edit_is_offered_whole_with_its_summary(model):
    model.default = edits(
        {"line": 6, "old": OLD, "new": NEW},
        {"line": 1, "old": "import math\n", "new": "import cmath\n"},
        summary="Returns 0 for an empty cart.",
    )
    proposal = reviser_for(model).propose(GUARD)
    assert proposal.revised == GUARDED.replace("math", "cmath")
    assert (proposal.reason, proposal.tokens) == ("returns 0 for an empty cart", 120)


def test_one_edit_that_does_not_fit_withholds_them_all(model):
    model.default = edits({"old": OLD, "new": NEW}, {"old": "import os\n", "new": ""})
    proposal = reviser_for(model).propose(GUARD)
    assert (proposal.revised, len(model.requests)) == (None, 2)
    assert "edit 2" in proposal.reason


@pytest.mark.parametrize(
    "answer", [refusal(), refusal("needs_author"), Reply(None, refusal="No.")], ids=repr
)
def test_a_refusal_is_silence_even_where_a_built_in_edit_is_sure(model, answer):
    model.default = answer
    reviser = reviser_for(model)
    assert posts(reviser.choose(SPELLED_OUT, use_model=False))
    assert (reviser.propose(SPELLED_OUT).revised, len(model.requests)) == (None, 1)


def test_a_built_in_edit_never_replaces_the_models(model):
    model.default = edit(PRINT, "    pass\n", confidence=0.2)
    choice = reviser_for(model).choose(SPELLED_OUT)
    assert "pass" in choice.proposal.revised
    assert not posts(choice)


def test_a_built_in_edit_that_agrees_raises_the_confidence(model, monkeypatch):
    model.default = edit(PRINT, "", confidence=0.6)
    agreed = reviser_for(model).propose(SPELLED_OUT).confidence
    monkeypatch.setattr("models.revise.reviser.built_in_edits", lambda request: [])
    assert agreed > reviser_for(model).propose(SPELLED_OUT).confidence


def test_a_built_in_edit_stands_in_when_the_model_is_down_or_over_budget(model):
    model.default = Failure(401)
    down = reviser_for(model).choose(SPELLED_OUT)
    over_budget = reviser_for(model).choose(SPELLED_OUT, tokens_left=0)
    assert [(posts(c), c.setup) for c in (down, over_budget)] == [(True, "literal")] * 2
    assert (down.proposal.model_unavailable, len(model.requests)) == (True, 1)


@pytest.mark.parametrize(
    ("broken", "complaint"),
    [
        (edit(OLD, "    return sum(prices\n"), "parse"),
        (edit("    return 1\n", NEW), "not in the file"),
        (edit(OLD, "    return sum(...) / max(1, len(prices))\n"), "abbreviates"),
        (edit(OLD, OLD), "changes nothing"),
        (edit(OLD, NEW, path="../setup.py"), "not part of this change"),
    ],
)
def test_a_failed_check_earns_one_repair(model, broken, complaint):
    model.script(broken, edit(OLD, NEW))
    proposal = reviser_for(model).propose(GUARD)
    assert (proposal.revised, proposal.tokens) == (GUARDED, 240)
    *_, answer, request = model.requests[1]["messages"]
    assert answer == {"role": "assistant", "content": broken}
    assert complaint in request["content"]
    model.default = broken
    assert (reviser_for(model).propose(GUARD).revised, len(model.requests)) == (None, 4)


def test_no_repair_starts_past_the_budget(model):
    model.default = edit(OLD, "    return (\n")
    assert reviser_for(model).propose(GUARD, tokens_left=100).revised is None
    assert len(model.requests) == 1


def test_an_answer_to_the_papers_prompt_is_repaired_too(model):
    model.script(fenced("return sum(prices) / (len(prices) or 1"), fenced(NEW))
    assert reviser_for(model, prompt="P1").propose(GUARD).revised == GUARDED


def test_an_edit_may_reach_another_file_of_the_pull_request(model):
    files = {"report.py": "from cart import mean\r\n"}
    request = replace(GUARD, comment="`mean` should be `average`", files=files)
    model.default = edits(
        {"old": "def mean(prices):\n", "new": "def average(prices):\n"},
        {
            "path": "report.py",
            "old": "from cart import mean\n",
            "new": "from cart import average\n",
        },
    )
    assert reviser_for(model).propose(request).files == {
        "report.py": "from cart import average\r\n"
    }


def test_a_model_that_cannot_write_the_object_falls_back_to_the_papers_prompt(model):
    model.default = lambda body: "Sure!" if "needs_author" in str(body) else fenced(NEW)
    reviser = reviser_for(model)
    choices = [reviser.choose(GUARD) for _ in range(5)]
    assert {(c.proposal.revised, c.setup) for c in choices} == {(GUARDED, "prompted")}
    assert ["needs_author" in prompt for prompt in model.prompts] == [True, False] * 3 + [False] * 2


def test_a_model_that_rambles_until_it_is_cut_off_falls_back_too(model):
    rambling = Reply("The cart is a cart. " * 300, finish_reason="length")
    model.default = lambda body: rambling if "needs_author" in str(body) else fenced(NEW)
    reviser = reviser_for(model)
    choices = [reviser.choose(GUARD) for _ in range(4)]
    assert {(c.proposal.revised, c.setup) for c in choices} == {(GUARDED, "prompted")}
    assert choices[0].proposal.tokens > choices[3].proposal.tokens
    assert ["needs_author" in prompt for prompt in model.prompts[-2:]] == [False, False]


def test_a_model_that_has_written_the_object_is_asked_to_mend_a_broken_one(model):
    model.script(refusal(), edit(OLD, NEW)[:-9], edit(OLD, NEW))
    reviser = reviser_for(model)
    reviser.propose(GUARD)
    assert reviser.choose(GUARD).setup == "stated"


def test_a_broken_object_is_never_taken_for_code(model):
    model.default = edit("One.\n", "Two.\n")[:-9]
    assert reviser_for(model).propose(Request("a.md", "One.\n", 1, 1, "Say two.")).revised is None


def test_confidence_follows_the_models_own_estimate(model):
    model.script(*(edit(OLD, NEW, confidence=claim) for claim in (0.3, 0.6, 0.85)))
    reviser = reviser_for(model)
    low, middle, high = (reviser.choose(GUARD) for _ in range(3))
    assert low.score < middle.score < high.score
    assert (posts(low), posts(high)) == (False, True)


@pytest.mark.parametrize(
    ("new", "claim", "most"),
    [
        *(("len(prices)", claim, 0) for claim in (1, 0.99, None)),
        ("len(prices)", 0.95, 15),
        ("len(prices)", 0.9, 30),
        ("max(prices, default=0)", 0.95, 0),
        ("max(prices, default=0)", 0.9, 2),
    ],
)
def test_a_model_that_is_always_sure_is_not_believed_for_long(model, new, claim, most):
    model.default = edit(OLD, f"    return {new}\n", confidence=claim)
    reviser = reviser_for(model)
    posted = [posts(reviser.choose(GUARD)) for _ in range(most + 3)]
    assert not any(posted[most:])


def test_a_review_full_of_typos_does_not_make_a_model_look_boastful(model):
    model.default = edit("Its here.\n", "It's here.\n", confidence=0.93)
    reviser = reviser_for(model)
    assert all(
        posts(reviser.choose(Request("a.md", "Its here.\n", 1, 1, "typo"))) for _ in range(15)
    )


def test_the_shared_cases_through_the_command(model, shared):
    path = shared / "cases/model.jsonl"
    cases = list(map(json.loads, path.read_text().splitlines()))
    model.default = lambda body: next(
        json.dumps(case["answer"])
        for case in cases
        if f"\n{case['comment']}\n" in body["messages"][1]["content"]
    )
    output = subprocess.check_output(
        [NITMEND, "suggest", "--batch", path], env=os.environ | model.environment
    )
    for case, said in zip(cases, map(json.loads, output.splitlines()), strict=True):
        posted = [said["revised"]] if said["post"] else []
        assert posted == case["expected"], case["id"]
