"""Good answers, damaged at random, through the real client and the whole decision."""

import ast
import json
import random

import pytest

from bot.review.reasons import Reason
from bot.review.suggester import Suggester
from bot.settings import Policy
from models.revise.request import Request
from tests.models.revise.test_deciding import GUARD, NEW, OLD, reviser_for

_ROUNDS = 60
_OTHER = "from cart import mean\n\nprint(mean([]))\n"
_DEBRIS = (
    *(
        '"',
        "\\",
        "{",
        "}",
        "]",
        ",",
        "\n",
        "\r",
        "\0",
        "\ud800",
        "\u202e",
        "```",
        "...",
        "</think>",
    ),
    *("@team", "\n/merge\n", "<img>", "../", "9" * 5000, "[" * 3000, "NaN", "1e999", "</think>"),
)
_VALUES = (None, True, -1, 0, 10**30, 0.5, float("inf"), "", "edit", "shop.py", [], [[]], {})


def _spliced(text, chance):
    start = chance.randint(0, len(text))
    return text[:start] + chance.choice(("", *_DEBRIS)) + text[start + chance.randint(0, 6) :]


def _damaged(chance):
    edits = [
        {"path": "cart.py", "line": 6, "old": OLD, "new": NEW},
        {"path": "shop.py", "line": 3, "old": "print(mean([]))\n", "new": "print(mean([1]))\n"},
    ]
    answer = {"summary": "guards an empty cart", "verdict": "edit", "edits": edits}
    answer["confidence"] = 0.8
    part = chance.choice([answer, *edits])
    name = chance.choice(sorted(part))
    match chance.randrange(5):
        case 0:
            del part[name]
        case 1:
            part[name] = chance.choice(_VALUES)
        case 2:
            return _spliced(json.dumps(answer), chance)
        case _:
            part[name] = _spliced(str(part[name]), chance)
    return json.dumps(answer)


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_answer_gives_a_sound_edit_or_a_reason(model, seed):
    chance, edits = random.Random(seed), 0
    request = Request(GUARD.path, GUARD.source, 6, 6, GUARD.comment, files={"shop.py": _OTHER})
    suggester = Suggester(reviser_for(model, shots=0), Policy())
    for _ in range(_ROUNDS):
        model.default = answer = _damaged(chance)
        calls = len(model.requests)
        verdict = suggester.decide(request)
        assert verdict.silence is not Reason.FAULT, answer
        assert len(model.requests) - calls <= 4, answer
        assert verdict.reason.isprintable(), answer
        assert not any(sign in verdict.reason for sign in ("@", "<", "```")), answer
        if verdict.revised is not None:
            edits += 1
            assert verdict.proposal.files.keys() <= {"shop.py"}, answer
            for text in verdict.revised, *verdict.proposal.files.values():
                assert text.replace("\n", "").isprintable(), answer
                ast.parse(text)
    assert 0 < edits < _ROUNDS
