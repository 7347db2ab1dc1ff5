"""Reading a model's free-form answer."""

import pytest

from models.revise.lines import Span
from models.revise.llm.answer import candidates_from_answer
from tests.models.revise.marked import request_for

MARKED = """\
class Cart:
    def total(self, prices):
        count = len(prices)
»        return sum(prices) / count

    def empty(self):
        return not self.items
"""
SOURCE = MARKED.replace("»", "")
NEW = "return sum(prices) / max(count, 1)"
REVISED = SOURCE.replace("return sum(prices) / count", NEW)


def readings(answer, marked=MARKED, path="cart.py", comment="Guard against zero."):
    request = request_for(path, marked, comment)
    shown = Span(1, request.source.count("\n"))
    return [each.revised for each in candidates_from_answer(request, shown, answer)]


@pytest.mark.parametrize(
    "answer",
    [
        REVISED,
        f"Sure! Here is the code:\n\n```python\n{REVISED}```\n\nThis avoids the error.",
        f"```\n{NEW}\n```",
        f"```\ndef total(self, prices):\n    count = len(prices)\n    {NEW}\n```",
        f"```\nclass Cart:\n    def total(self, prices):\n        # ...\n        {NEW}\n```",
        f"```diff\n-        return sum(prices) / count\n+        {NEW}\n```",
        f"```\n{REVISED}```".replace("\n", "\r\n"),
    ],
    ids=["bare", "chat", "line", "dedented", "elided", "diff", "crlf"],
)
def test_every_form_of_one_answer_gives_one_revision(answer):
    assert readings(answer)[0] == REVISED


@pytest.mark.parametrize("answer", [SOURCE, f"```\n{SOURCE}\n\n```", "", "```\n```"])
def test_an_echo_or_nothing_gives_no_revision(answer):
    assert readings(answer) == []


def test_a_tab_is_restored_in_a_makefile():
    found = readings("```\ncc -O2 main.c\n```", "all:\n»\tcc main.c\n", "Makefile")
    assert found[0] == "all:\n\tcc -O2 main.c\n"


def test_a_class_that_the_model_wrapped_around_a_method_is_dropped():
    method = "int size() {\n»    return n;\n}\n"
    answer = "```java\npublic class Main {\n    int size() {\n        return count;\n    }\n}\n```"
    assert readings(answer, method, "A.java")[0] == "int size() {\n    return count;\n}\n"


def test_an_answer_is_never_cut_into_pieces():
    both = REVISED.replace("not self.items", "len(self.items) == 0")
    assert readings(f"```\n{both}```") == [both]
    second = "def empty(self):\n    return len(self.items) == 0"
    assert readings(f"```\n{NEW}\n```\nAnd:\n```\n{second}\n```") == [both]
