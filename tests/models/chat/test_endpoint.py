from concurrent.futures import ThreadPoolExecutor

import pytest

from models.chat.endpoint import Endpoint
from models.chat.protocol import Declined, Message, ModelError
from tests.fakes.openai import (
    API_KEY,
    BAD_KEY_AS_400,
    MODEL,
    NO_BALANCE_AS_400,
    OUT_OF_CREDIT,
    Drop,
    Failure,
    Hang,
    Raw,
    Reply,
)

SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
HELLO = [Message("system", "Answer in JSON."), Message("user", "Hello \ud83d")]


def endpoint_at(fake, *, key=API_KEY, timeout=30, pauses=None):
    sleep = [].append if pauses is None else pauses.append
    return Endpoint(MODEL, base_url=fake.url, api_key=key, timeout=timeout, sleep=sleep)


def ask(fake, messages=HELLO, schema=None, **options):
    return endpoint_at(fake, **options).complete(messages, max_tokens=50, schema=schema)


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
    assert model.requests[1]["max_tokens"] > 1000


def test_a_model_that_thinks_unseen_gets_more_room_and_keeps_it(model):
    model.default, model.thinks = "fine", 3000
    endpoint = endpoint_at(model)
    answers = [endpoint.complete(HELLO, max_tokens=50) for _ in range(2)]
    assert [(each.text, each.tokens) for each in answers] == [("fine", 240), ("fine", 120)]


def test_a_long_answer_gets_a_little_more_room_for_that_call_alone(model):
    model.script("word " * 100, "word " * 100, "fine")
    endpoint = endpoint_at(model)
    assert endpoint.complete(HELLO, max_tokens=50).text == "word " * 100
    endpoint.complete(HELLO, max_tokens=50)
    assert [model.limit_of(body) for body in model.requests] == [50, 200, 50]


@pytest.mark.parametrize(
    ("refuses", "ignores"), [((), {"max_completion_tokens"}), ({"max_tokens"}, ())]
)
def test_every_server_gets_a_limit_that_it_reads(model, refuses, ignores):
    model.default, model.refuses, model.ignores = "fine", set(refuses), set(ignores)
    ask(model)
    assert model.limit_of(model.requests[-1]) == 50


def test_a_limit_that_is_too_large_once_is_still_sent_next_time(model):
    model.script(Failure(400, "max_tokens is too large: 50."), "fine", "fine")
    endpoint = endpoint_at(model)
    for _ in range(2):
        endpoint.complete(HELLO, max_tokens=50)
    assert model.requests[-1]["max_tokens"] == 50


@pytest.mark.parametrize(
    ("accepted", "failure"),
    [
        ("json_schema", None),
        ("json_object", Failure(400, "This response_format type is unavailable now")),
        ("json_object", Failure(500, "response_format: Input should be 'text' or 'json_object'")),
        (None, Failure(400, "Bad request")),
        (None, Failure(422, "Extra inputs are not permitted")),
    ],
)
def test_structured_output_is_used_as_far_as_the_server_has_it(model, accepted, failure):
    def form(body):
        return body.get("response_format", {}).get("type")

    model.default = lambda body: "{}" if form(body) in (accepted, None) else failure
    endpoint = endpoint_at(model)
    endpoint.complete(HELLO, max_tokens=50, schema=SCHEMA)
    model.requests.clear()
    assert endpoint.complete(HELLO, max_tokens=50, schema=SCHEMA).text == "{}"
    assert list(map(form, model.requests)) == [accepted]


def test_a_refusal_that_no_change_cures_teaches_nothing(model):
    model.default = Failure(400, "Bad request")
    endpoint = endpoint_at(model)
    with pytest.raises(ModelError):
        endpoint.complete(HELLO, max_tokens=50, schema=SCHEMA)
    model.default = "{}"
    endpoint.complete(HELLO, max_tokens=50, schema=SCHEMA)
    assert model.requests[-1]["response_format"]["type"] == "json_schema"


def test_a_model_with_no_system_role_gets_the_instructions_from_the_user(model):
    model.script(Failure(400, "System role not supported"), "fine")
    assert ask(model).text == "fine"
    assert model.requests[-1]["messages"] == [
        {"role": "user", "content": "Answer in JSON.\n\nHello ?"}
    ]


@pytest.mark.parametrize(
    "content",
    [
        "<think>\n```\ndraft\n```\n</think>\nfine",
        "Perhaps\n```\ndraft\n```\nNo.\n</think>\n\nfine",
        "draft</think>second draft</think>fine",
        "[THINK]draft[/THINK]fine",
        [{"type": "text", "text": "fi"}, {"type": "text", "text": "ne"}],
        [
            {"type": "thinking", "thinking": [{"type": "text", "text": "draft"}]},
            {"type": "text", "text": "fine"},
        ],
    ],
)
def test_only_the_final_answer_is_read(model, content):
    model.default = Reply(content)
    assert ask(model).text == "fine"


@pytest.mark.parametrize("thought", ["", "It splits at </think>, so keep that.\n</think>\n"])
def test_a_tag_in_the_code_under_review_is_not_the_end_of_reasoning(model, thought):
    code = '```\ntext.split("</think>")\n```'
    model.default = thought + code
    assert ask(model, [Message("user", code)]).text == code


@pytest.mark.parametrize(
    "step",
    [Reply(None, refusal="No."), Reply("a", "content_filter"), Failure(400, code="content_filter")],
)
def test_a_refusal_is_told_from_a_fault(model, step):
    model.default = step
    with pytest.raises(Declined):
        ask(model, schema=SCHEMA)
    assert len(model.requests) == 1


def test_threads_that_learn_a_quirk_together_all_get_answers(model):
    model.default, model.refuses = "{}", {"temperature", "max_tokens", "response_format"}
    endpoint = endpoint_at(model)
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(
            lambda _: endpoint.complete(HELLO, max_tokens=50, schema=SCHEMA).text, range(16)
        )
    assert list(answers) == ["{}"] * 16


@pytest.mark.parametrize(
    ("step", "message", "unavailable", "calls"),
    [
        (OUT_OF_CREDIT, "out of credit", True, 1),
        (Failure(404), "NITMEND_MODEL", True, 1),
        (Failure(503), "failing", True, 3),
        (Raw("<html>", "text/html"), "not a chat completion", True, 1),
        (Failure(400, "maximum context length is 10"), "too long", False, 1),
        (Reply("def half(", "length"), "cut off", False, 2),
        (Reply("<think>Hmm"), "empty", False, 1),
        (BAD_KEY_AS_400, "OPENAI_API_KEY", True, 1),
        (Failure(400, "Incorrect API key provided"), "OPENAI_API_KEY", True, 1),
        (NO_BALANCE_AS_400, "out of credit", True, 1),
        (Failure(403, "Insufficient balance"), "out of credit", True, 1),
        (Failure(429, "Rate limit reached. See your billing page."), "limiting", True, 3),
        (Failure(400, "Something else"), "refused the request", True, 1),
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
