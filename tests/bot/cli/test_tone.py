import json

import openpyxl
import pytest

from bot.cli.main import main
from bot.cli.tone import MAX_COMMENT_CHARACTERS
from tests.models.tone.small_corpus import LABELS, TEXTS, UNSEEN, UNSEEN_LABELS
from tests.models.tone.tiny_encoders import tiny_encoder
from tests.support import invoke, json_lines, write_json_lines


def sentiments(*arguments, **options):
    return [
        line["sentiment"]
        for line in json_lines(invoke(main, "tone", "--json", *arguments, **options))
    ]


@pytest.fixture
def comments(tmp_path):
    return write_json_lines(tmp_path / "comments.jsonl", ({"body": text} for text in UNSEEN))


def test_a_line_per_comment_in_order(tmp_path):
    texts = ["Thanks, great work!", None, " ", "You idiot, this is garbage."]
    path = write_json_lines(tmp_path / "a.jsonl", ({"text": text} for text in texts))
    lines = json_lines(invoke(main, "tone", path, "--json"))
    assert list(lines[0]) == ["sentiment", "probabilities", "toxicity", "toxic"]
    assert [line["sentiment"] for line in lines] == ["positive", "neutral", "neutral", "negative"]
    assert [line["toxic"] for line in lines] == [False, False, False, True]


@pytest.mark.parametrize("flags", [(), ("--quick",), ("--tone-model", "sentistrength")])
def test_many_batches_keep_their_order(tmp_path, monkeypatch, flags):
    monkeypatch.setattr("bot.cli.tone.BATCH", 2)
    said = {"Thanks, great work!": "positive", "I hate this :(": "negative", "Line 3": "neutral"}
    path = write_json_lines(tmp_path / "a.jsonl", ({"text": text} for text in [*said] * 5))
    assert sentiments(path, *flags) == [*said.values()] * 5


def test_one_comment_or_the_standard_input():
    assert sentiments("--text", UNSEEN[2]) == ["positive"]
    assert sentiments("-", input="comment\nGreat, thanks!\n") == ["positive"]


def test_the_terminal_gets_no_escape_from_a_comment():
    output = invoke(main, "tone", "--text", "Thanks!\x1b]0;title\a", color=True).stdout
    assert "\x1b" not in output
    assert "1 positive, 0 neutral, 0 negative; 0 toxic." in output


def test_a_workbook_of_results(comments, tmp_path):
    assert invoke(main, "tone", comments, "--out", tmp_path / "tone.xlsx").exit_code == 0
    _, *rows = openpyxl.load_workbook(tmp_path / "tone.xlsx").active.values
    assert [row[:2] for row in rows] == list(zip(UNSEEN, UNSEEN_LABELS, strict=True))


@pytest.mark.parametrize("second", [{"words": "x"}, {"text": "x" * (MAX_COMMENT_CHARACTERS + 1)}])
def test_a_bad_row_is_named_before_anything_is_printed(tmp_path, second):
    path = write_json_lines(tmp_path / "a.jsonl", [{"text": "fine"}, second])
    result = invoke(main, "tone", path, "--json")
    assert (result.exit_code, result.stdout, "line 2" in result.stderr) == (1, "", True)


def test_a_detector_or_a_prompted_model_by_a_setting(comments, model):
    assert sentiments(comments, env={"NITMEND_TONE_MODEL": "sentistrength"}) == UNSEEN_LABELS
    model.default = "Negative"
    prompted = model.environment | {"NITMEND_TONE_MODEL": "prompted:1:3"}
    assert sentiments(comments, env=prompted) == ["negative"] * 3


def test_an_unknown_tone_model_is_named(comments):
    result = invoke(main, "tone", comments, "--tone-model", "nowhere")
    assert (result.exit_code, "no tone model 'nowhere'" in result.stderr) == (1, True)


class TestTraining:
    @pytest.fixture
    def labels(self, tmp_path):
        """A team for which every label means its opposite, so that only learning can help."""
        flipped = {"negative": "positive", "neutral": "neutral", "positive": "negative"}
        rows = (
            {"text": t, "label": flipped[label]} for t, label in zip(TEXTS, LABELS, strict=True)
        )
        return write_json_lines(tmp_path / "labels.jsonl", rows)

    @pytest.mark.parametrize("method", ["adapted", "sentisead-forest"])
    def test_it_beats_the_shipped_model_and_a_setting_selects_it(self, labels, comments, method):
        folder = labels.with_name("mine")
        arguments = ("train", "tone", labels, "--out", folder, "--method", method, "--json")
        [report] = json_lines(invoke(main, *arguments))
        assert report["trained"]["macro_f1"] > 0.8 > 0.4 > report["shipped"]["macro_f1"]
        assert 0 < report["held_out"] < len(TEXTS) / 4
        assert json.loads((folder / "model.json").read_text())["format"] == 1
        assert sentiments(comments, env={"NITMEND_TONE_MODEL": str(folder)}) == UNSEEN_LABELS[::-1]

    def test_an_encoder_by_its_folder(self, labels, comments, tmp_path):
        method = "--method", "frozen-forest", "--encoder", tiny_encoder(tmp_path / "encoder")
        result = invoke(main, "train", "tone", labels, "--out", tmp_path / "mine", *method)
        assert "NITMEND_TONE_MODEL=" in result.stdout
        assert len(sentiments(comments, "--tone-model", tmp_path / "mine")) == 3

    def test_too_few_labels_and_a_folder_in_use_are_refused(self, labels, tmp_path):
        assert (
            "holds other files" in invoke(main, "train", "tone", labels, "--out", tmp_path).stderr
        )
        write_json_lines(labels, [{"text": "Nice", "label": "positive"}] * 50)
        assert "needs 20 different" in invoke(main, "train", "tone", labels).stderr
