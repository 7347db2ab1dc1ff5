import pytest

from bot.cli.main import main
from models.revise.reviser import Reviser
from tests.bot.driver import NEEDS_MODEL, REMOVE, REMOVED, RENAME, RENAMED, ROUNDED, SOURCE
from tests.fakes.openai import OUT_OF_CREDIT, fenced
from tests.support import invoke, json_lines, write_json_lines


def request(key, line, comment):
    place = {"path": "shop.py", "source": SOURCE, "start_line": line, "end_line": line}
    return {"id": key, **place, "comment": comment}


@pytest.fixture
def batch(tmp_path):
    def suggest(*requests, **options):
        path = write_json_lines(tmp_path / "requests.jsonl", requests)
        return invoke(main, "suggest", "--batch", path, **options)

    return suggest


def test_a_line_per_request_in_order(batch):
    refusal = "Don't remove this."
    lines = json_lines(
        batch(request(7, 2, RENAME), request("b", 7, refusal), request(1, 7, REMOVE))
    )
    assert list(lines[0]) == ["id", "revised", "confidence", "post", "reason", "files", "caveat"]
    assert [(line["id"], line["revised"], line["post"]) for line in lines] == [
        (7, RENAMED, True),
        ("b", None, False),
        (1, REMOVED, True),
    ]


def test_a_model_widens_what_gets_fixed(batch, model):
    model.default = fenced(ROUNDED)
    [line] = json_lines(batch(request(1, 9, NEEDS_MODEL), env=model.environment))
    assert line["revised"] == ROUNDED


def test_a_model_that_is_down_is_soon_left_alone_and_built_in_edits_go_on(batch, model):
    model.default = OUT_OF_CREDIT
    requests = *[request(1, 9, NEEDS_MODEL)] * 30, request(3, 2, RENAME)
    result = batch(*requests, env=model.environment)
    assert [line["post"] for line in json_lines(result)] == [False] * 30 + [True]
    assert len(model.requests) <= 10
    assert result.stderr.count("out of credit") == 1


def said(*turns):
    return [{"by": by, "body": body} for by, body in turns]


@pytest.mark.parametrize(
    ("fields", "posted"),
    [
        ({"thread": said(("maintainer", REMOVE))}, True),
        ({"thread": [REMOVE], "comment": REMOVE}, True),
        ({"thread": said(("maintainer", "Hm, interesting."), ("lead", REMOVE))}, True),
        ({"thread": ["Never mind, ignore me."], "comment": REMOVE}, False),
        ({"thread": said(("maintainer", REMOVE), ("author", "Done."))}, False),
        ({"thread": said(("maintainer", REMOVE), ("outsider", "Never mind."))}, True),
        ({"thread": said(("lint[bot]", REMOVE))}, False),
        ({"thread": said(("lint[bot]", REMOVE), ("maintainer", "/nitmend"))}, True),
    ],
)
def test_a_thread_is_read_as_on_a_pull_request(batch, fields, posted):
    place = {"path": "shop.py", "source": SOURCE, "start_line": 7}
    [line] = json_lines(batch(place | fields))
    assert (line["post"], line["revised"]) == (posted, REMOVED if posted else None)


@pytest.mark.parametrize(
    ("field", "value"), [("thread", [{"by": "author"}]), ("files", ["a.py"]), ("changed", [1])]
)
def test_a_field_of_the_wrong_shape_is_named(batch, field, value):
    result = batch(request(1, 2, RENAME) | {field: value})
    assert (result.exit_code, f"line 1: `{field}` must be" in result.stderr) == (1, True)


def test_an_edit_that_is_not_posted_is_shown_only_on_request(tmp_path):
    (tmp_path / "shop.py").write_text(SOURCE)
    asked = "suggest", tmp_path / "shop.py", "--lines", "2", "--comment", RENAME
    quiet = invoke(main, *asked, "--min-confidence", "1").stdout
    explained = invoke(main, *asked, "--min-confidence", "1", "--explain").stdout
    assert "below min_confidence" in quiet
    assert "count = len" not in quiet
    assert "posting needs 1.00" in explained
    assert "+    count = len(items)" in explained


def test_a_bad_row_is_named(batch):
    result = batch(request(1, 2, RENAME), request(2, 99, RENAME))
    assert (result.exit_code, "line 2: lines 99 to 99" in result.stderr) == (1, True)


def test_one_file_is_shown_as_a_diff_and_left_alone(tmp_path):
    (tmp_path / "shop.py").write_text(SOURCE)
    result = invoke(main, "suggest", tmp_path / "shop.py", "--lines", "2", "--comment", RENAME)
    assert "Would post" in result.stdout
    assert "+    count = len(items)" in result.stdout
    assert (tmp_path / "shop.py").read_text() == SOURCE


def test_one_file_takes_replies(tmp_path):
    (tmp_path / "shop.py").write_text(SOURCE)
    asked = "suggest", tmp_path / "shop.py", "--lines", "7", "--comment", REMOVE, "--json"
    replies = "Agreed.", "Never mind, ignore me.", "Author: Done."
    posts = [json_lines(invoke(main, *asked, "--reply", each))[0]["post"] for each in replies]
    assert posts == [True, False, False]


class TestRecalibration:
    def trained(self, folder, count, later, comment=REMOVE, line=7, **fields):
        outcome = {"revised": SOURCE, "later": later, **fields}
        rows = [request(n, line, comment) | outcome for n in range(count)]
        history = write_json_lines(folder / "history.jsonl", rows)
        return invoke(main, "train", "ranker", history, "--out", folder / "ranker")

    @pytest.mark.parametrize("adopts", [True, False])
    def test_it_learns_whether_this_team_adopts_an_edit(self, batch, tmp_path, adopts):
        result = self.trained(tmp_path, 60, f"import os\n{REMOVED}" if adopts else SOURCE)
        assert f"NITMEND_RANKER={tmp_path / 'ranker'}" in result.stdout
        assert ("would answer only on request" in result.stdout) != adopts
        removal = request(1, 7, REMOVE)
        [before] = json_lines(batch(removal))
        [after] = json_lines(batch(removal, env={"NITMEND_RANKER": str(tmp_path / "ranker")}))
        assert (after["confidence"] > before["confidence"], after["post"]) == (adopts, adopts)

    @pytest.mark.parametrize(("recorded", "posted"), [("ignored", True), ("downvoted", False)])
    def test_a_thumbs_down_counts_against_an_edit(self, batch, tmp_path, recorded, posted):
        further = RENAMED.replace("len(items)", "len(items or ())")
        self.trained(tmp_path, 60, further, RENAME, 2, suggestion=recorded)
        environment = {"NITMEND_RANKER": str(tmp_path / "ranker")}
        assert json_lines(batch(request(1, 2, RENAME), env=environment))[0]["post"] == posted

    def test_a_short_history_leaves_the_threshold_alone(self, tmp_path):
        result = self.trained(tmp_path, 43, REMOVED)
        assert "It stays as it was" in result.stdout
        assert Reviser(None, tmp_path / "ranker").min_confidence == Reviser().min_confidence

    def test_too_short_a_history_is_refused(self, tmp_path):
        result = self.trained(tmp_path, 5, REMOVED)
        assert (result.exit_code, "needs 30" in result.stderr) == (1, True)
