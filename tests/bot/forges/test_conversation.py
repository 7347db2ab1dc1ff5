"""What a language model and the built-in edits are told of the rest of a review."""

import pytest

from tests.bot.driver import NEEDS_MODEL, ROUNDED, ROUNDING, SOURCE
from tests.bot.forges.driver import run
from tests.fakes.git import suggestion_blocks
from tests.fakes.openai import refusal

PATH = "shop.py"


@pytest.fixture
def pull(forge):
    return forge.open_pull({PATH: SOURCE, "cart.py": SOURCE})


def on_offer(pull):
    offers = (answer for answer in pull.answers if suggestion_blocks(answer["body"]))
    return [pull.applied(answer).decode() for answer in offers]


def test_a_model_reads_the_replies_and_can_take_its_suggestion_back(pull, model):
    model.script(ROUNDING, refusal())
    root = pull.comment_on(PATH, 9, NEEDS_MODEL)
    run(pull, model=model)
    assert on_offer(pull) == [ROUNDED]
    pull.reply(root, "Prices are whole cents here.", by="contributor")
    pull.reply(root, "Buy my course.", by="passer-by")
    pull.reply(root, "Huh, the more you know.")
    for _ in range(2):
        run(pull, model=model)
    _, prompt = model.prompts
    places = [prompt.index(text) for text in (NEEDS_MODEL, "whole cents", "the more you know")]
    assert places == sorted(places)
    assert "my course" not in prompt
    assert not on_offer(pull)
