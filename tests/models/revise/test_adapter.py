"""The shipped adapter, on its real base model."""

import pytest
import torch

from bot.settings import Settings
from bot.toolkit import Toolkit
from models.chat.folder import SHIPPED_ADAPTER, read_tuning
from models.chat.weights import encode, encode_prompt, load_for_answering
from tests.models.hub import downloaded
from tests.models.revise.marked import request_for

REQUEST = request_for(
    "Cache.java",
    "int size() {\n»    int result = entries.size();\n    return result;\n}\n",
    "There is no need for the temporary variable.",
)


@pytest.fixture(scope="module")
def generator():
    tuning = read_tuning(str(SHIPPED_ADAPTER))
    downloaded(tuning.base, tuning.base_revision)
    return Toolkit(Settings(model=f"local:{SHIPPED_ADAPTER}", model_timeout=300)).generator


def test_it_revises_with_no_key(generator):
    revisions = [each.revised for each in generator.generate(REQUEST).candidates]
    assert "int size() {\n    return entries.size();\n}\n" in revisions


def test_the_search_gives_each_answer_its_true_probability(generator):
    question = generator.prompt.ask(REQUEST)
    found, _ = generator.model.likeliest(question.messages, max_tokens=64, guess=question.guess)
    model, tokenizer = load_for_answering(str(SHIPPED_ADAPTER))
    prompt = encode_prompt(tokenizer, question.messages)
    answer = [*encode(tokenizer, found[0].text), tokenizer.eos_token_id]
    with torch.no_grad():
        scores = model(torch.tensor([prompt + answer])).logits[0, len(prompt) - 1 :].log_softmax(-1)
    expected = sum(float(scores[place, token]) for place, token in enumerate(answer))
    assert found[0].log_probability == pytest.approx(expected, abs=1e-2)
