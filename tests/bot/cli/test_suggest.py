import pytest

from bot.cli.main import main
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
    assert list(lines[0]) == ["id", "revised", "confidence", "post", "reason"]
    assert [(line["id"], line["revised"], line["post"]) for line in lines] == [
        (7, RENAMED, True),
        ("b", None, False),
        (1, REMOVED, True),
    ]


def test_a_model_widens_what_gets_fixed(batch, model):
    model.default = fenced(ROUNDED)
    [line] = json_lines(batch(request(1, 9, NEEDS_MODEL), env=model.environment))
    assert line["revised"] == ROUNDED


def test_a_model_that_is_down_is_asked_once_and_literal_edits_go_on(batch, model):
    model.default = OUT_OF_CREDIT
    requests = request(1, 9, NEEDS_MODEL), request(2, 9, NEEDS_MODEL), request(3, 2, RENAME)
    result = batch(*requests, env=model.environment)
    assert [line["post"] for line in json_lines(result)] == [False, False, True]
    assert (len(model.requests), result.stderr.count("out of credit")) == (1, 1)


def test_a_bad_row_is_named(batch):
    result = batch(request(1, 2, RENAME), request(2, 99, RENAME))
    assert (result.exit_code, "line 2: lines 99 to 99" in result.stderr) == (1, True)


def test_one_file_is_shown_as_a_diff_and_left_alone(tmp_path):
    (tmp_path / "shop.py").write_text(SOURCE)
    result = invoke(main, "suggest", tmp_path / "shop.py", "--lines", "2", "--comment", RENAME)
    assert "Would post" in result.stdout
    assert "+    count = len(items)" in result.stdout
    assert (tmp_path / "shop.py").read_text() == SOURCE


class TestRecalibration:
    def history(self, folder, count):
        """This team's authors never do as the guess says."""
        rows = (request(n, 7, f"Why is this here, in step {n}? Needed?") for n in range(count))
        return write_json_lines(
            folder / "history.jsonl", (row | {"revised": SOURCE} for row in rows)
        )

    def test_it_learns_that_a_guess_is_never_right_here(self, batch, tmp_path):
        ranker, doubt = tmp_path / "ranker", request(1, 7, "Why is this here, in step 1? Needed?")
        result = invoke(main, "train", "ranker", self.history(tmp_path, 60), "--out", ranker)
        assert f"NITMEND_RANKER={ranker}" in result.stdout
        [before] = json_lines(batch(doubt))
        after, ordered = json_lines(
            batch(doubt, request(2, 2, RENAME), env={"NITMEND_RANKER": str(ranker)})
        )
        assert after["confidence"] < before["confidence"] / 2
        assert (after["post"], ordered["post"]) == (False, True)

    def test_too_short_a_history_is_refused(self, tmp_path):
        result = invoke(main, "train", "ranker", self.history(tmp_path, 5), "--out", tmp_path / "r")
        assert (result.exit_code, "needs 30" in result.stderr) == (1, True)
