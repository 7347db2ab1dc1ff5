"""The shipped editor, behind NITMEND_MODEL=local."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from bot.cli.main import main
from bot.review.suggester import Suggester
from bot.settings import Policy, Settings
from bot.toolkit import Toolkit
from models.errors import NitmendError
from models.revise.llm.editor.folder import GRAPH, MANIFEST, SHIPPED_EDITOR
from models.revise.request import Request
from tests.models.revise.marked import request_for
from tests.support import invoke, json_lines

CART = "def total(cart):\n»    net = sum(cart)\n    return net\n"


@pytest.fixture(scope="module")
def suggester():
    return Suggester(Toolkit(Settings(model="local")).reviser, Policy())


def test_it_posts_a_whole_built_in_edit_and_spends_no_tokens(suggester):
    verdict = suggester.decide(request_for("cart.py", CART, "Please rename `net` to `subtotal`."))
    assert verdict.post
    assert verdict.revised == "def total(cart):\n    subtotal = sum(cart)\n    return subtotal\n"
    assert (verdict.choice.setup, verdict.proposal.tokens) == ("editor", 0)


@pytest.mark.parametrize(
    "comment",
    [
        "Thanks, this reads well.",
        "What happens here for an empty cart?",
        "Please don't remove this line.",
        "This needs a test, and it should handle discounts.",
    ],
)
def test_it_declines(suggester, comment):
    assert not suggester.decide(request_for("cart.py", CART, comment)).post


def test_the_shared_cases_are_never_posted_wrong(suggester, shared):
    cases = map(json.loads, (shared / "cases/edits.jsonl").read_text("utf-8").splitlines())
    fields = ("path", "source", "start_line", "end_line", "comment")
    verdicts = [(case, suggester.decide(Request(*map(case.get, fields)))) for case in cases]
    assert [c["id"] for c, got in verdicts if got.post and got.revised not in c["expected"]] == []
    assert sum(got.post for case, got in verdicts if not case["silence_ok"]) >= 16


@pytest.mark.parametrize("comment", ["\ud800 x", "`" * 9000, "删除 😀", "\n\n.", "a" * 9000])
def test_any_comment_gets_a_decision(suggester, comment):
    request = request_for("a", "»x = 1\r\n\r\n\ty", comment)
    assert 0 <= suggester.reviser.propose(request).confidence <= 1


def test_it_runs_without_torch():
    script = (
        "import sys; from bot.settings import load_settings; from bot.toolkit import Toolkit;"
        "from models.revise.request import Request;"
        "request = Request('a.py', 'x = 1\\ny = 2\\n', 1, 1, 'Remove this line.');"
        "print(Toolkit(load_settings()).reviser.choose(request).setup, 'torch' in sys.modules)"
    )
    variables = os.environ | {"NITMEND_MODEL": "local"}
    ran = subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True)
    assert ran.stdout.split() == [b"editor", b"False"]


def test_doctor_passes_it():
    findings = json_lines(invoke(main, "doctor", "--json", env={"NITMEND_MODEL": "local"}))
    assert [f["status"] for f in findings if "is an editor" in f["message"]] == ["ok"]


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        (GRAPH, "half a download", "is damaged"),
        (MANIFEST, "[]", "is damaged"),
        (MANIFEST, '{"format_version": 2}', "newer Nitmend"),
    ],
)
def test_a_bad_folder_is_named(tmp_path, name, content, complaint):
    shutil.copytree(SHIPPED_EDITOR, tmp_path / "editor")
    (tmp_path / "editor" / name).write_text(content)
    with pytest.raises(NitmendError, match=complaint):
        _ = Toolkit(Settings(model=f"local:{tmp_path / 'editor'}")).reviser
