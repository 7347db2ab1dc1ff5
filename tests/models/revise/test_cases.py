"""The shared cases of edits that the first release got wrong."""

import json

import pytest

from models.revise.request import Request
from tests.models.revise.marked import verdict_on
from tests.support import SHARED, needs

CASES = SHARED / "cases/edits.jsonl"


@pytest.fixture(scope="module")
def outcomes():
    needs(CASES.exists(), "../shared is absent")
    lines = CASES.read_text(encoding="utf-8").splitlines()
    fields = ("path", "source", "start_line", "end_line", "comment")
    return [(c, verdict_on(Request(*map(c.get, fields)))) for c in map(json.loads, lines)]


def test_none_is_posted_wrong(outcomes):
    assert len(outcomes) > 60
    assert [c["id"] for c, got in outcomes if got.post and got.revised not in c["expected"]] == []


def test_most_that_need_an_answer_get_it(outcomes):
    assert sum(got.post for case, got in outcomes if not case["silence_ok"]) >= 16
