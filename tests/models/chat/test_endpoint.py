import pytest

from models.chat.endpoint import Endpoint
from models.chat.protocol import Message, ModelError
from tests.fakes.openai import API_KEY, MODEL, OUT_OF_CREDIT, Drop, Failure, Hang, Raw, Reply


def ask(fake, *, key=API_KEY, timeout=30, pauses=None):
    sleep = [].append if pauses is None else pauses.append
    endpoint = Endpoint(MODEL, base_url=fake.url, api_key=key, timeout=timeout, sleep=sleep)
    return endpoint.complete([Message("user", "Hello \ud83d")], max_tokens=50)


def test_a_passing_fault_is_tried_again_when_the_server_says(model):
    model.script(Failure(429, headers={"Retry-After": "7"}), Drop(), "fine")
    pauses = []
    assert (ask(model, pauses=pauses).text, pauses[0]) == ("fine", 7)


def test_a_model_that_refuses_our_parameters_is_asked_without_them(model):
    model.default, model.refuses = "fine", {"temperature", "max_tokens", "max_completion_tokens"}
    assert ask(model).text == "fine"
    assert model.requests[-1].keys() == {"model", "messages"}


def test_a_reasoning_model_gets_more_room_once(model):
    model.script(Reply("", "length", reasoning_tokens=50), "fine")
    answer = ask(model)
    assert (answer.text, answer.tokens) == ("fine", 240)
    assert model.requests[1]["max_completion_tokens"] > 1000


@pytest.mark.parametrize(
    ("step", "message", "unavailable", "calls"),
    [
        (OUT_OF_CREDIT, "out of credit", True, 1),
        (Failure(404), "NITMEND_MODEL", True, 1),
        (Failure(503), "failing", True, 3),
        (Raw("<html>", "text/html"), "not a chat completion", True, 1),
        (Failure(400, "maximum context length is 10"), "too long", False, 1),
        (Reply("def half(", "length"), "cut off", False, 1),
        (Reply(None), "empty", False, 1),
    ],
)
def test_each_failure_is_named(model, step, message, unavailable, calls):
    model.default = step
    with pytest.raises(ModelError, match=message) as caught:
        ask(model)
    assert (caught.value.unavailable, len(model.requests)) == (unavailable, calls)


@pytest.mark.parametrize("hang", [Hang(), Hang(drip=True)], ids=repr)
def test_the_timeout_holds_even_while_bytes_arrive(model, hang):
    model.default = hang
    with pytest.raises(ModelError, match="no answer in"):
        ask(model, timeout=0.3)


def test_a_key_that_the_server_echoes_is_not_shown(model):
    with pytest.raises(ModelError, match="OPENAI_API_KEY") as caught:
        ask(model, key="sk-wrong")
    assert "sk-wrong" not in str(caught.value)
    assert caught.value.__cause__ is None
