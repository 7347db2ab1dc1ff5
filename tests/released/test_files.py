"""The files and folders that the release wrote open whole."""

import json

import pytest

from tests.models.tone.small_corpus import UNSEEN, UNSEEN_LABELS
from tests.released import scenes
from tests.released.versions import today
from tests.support import write_json_lines


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def assert_same_sentiments(said, recorded):
    for now, then in zip(lines_of(said), lines_of(recorded), strict=True):
        assert now["sentiment"] == then["sentiment"]
        assert now["probabilities"] == pytest.approx(then["probabilities"], abs=0.02)


def test_learn_keeps_a_history_and_goes_on_from_its_journal(samples, github):
    old = lines_of((samples / "history.jsonl").read_text())
    for day in 1, 2, 3:
        scenes.merged_pull(github, day)
    tally = scenes.learn(today, samples, github)
    assert (len(old), tally["pull_requests"], tally["rows"]) == (4, 1, 6)
    for then, now in zip(old, lines_of((samples / "history.jsonl").read_text()), strict=False):
        assert now | then | {"format_version": now["format_version"]} == now


def test_a_history_is_backtested_and_trained_on(samples):
    figures = json.loads(today(samples, "bot-eval", "backtest", "history.jsonl", "--json"))
    assert (figures["comments"], figures["matched"]) == (4, 2)
    export = "train", "reviser", "history.jsonl", "--export-chat", "chat.jsonl", "--json"
    assert json.loads(today(samples, "nitmend", *export))["rows"] >= 1


def test_a_small_tone_folder_gives_the_same_answers(samples):
    said = today(samples, "nitmend", "tone", "labels.csv", "--tone-model", "tone", "--json")
    assert_same_sentiments(said, (samples / "tone-said.jsonl").read_text())


def test_an_adapted_tone_folder_gives_the_same_answers(release, samples):
    release(samples, "nitmend", "train", "tone", "labels.csv", "--out", "adapted")
    write_json_lines(samples / "unseen.jsonl", [{"text": text} for text in UNSEEN])
    command = "nitmend", "tone", "unseen.jsonl", "--tone-model", "adapted", "--json"
    said = today(samples, *command)
    assert_same_sentiments(said, release(samples, *command))
    expected = [scenes.TOPSY_TURVY[label] for label in UNSEEN_LABELS]
    assert [line["sentiment"] for line in lines_of(said)] == expected


def test_an_adapter_answers_as_it_was_taught(samples):
    for file in (samples / "adapter").glob("*.json"):
        file.write_text(file.read_text().replace("BASE_FOLDER", str(samples / "base")))
    write_json_lines(samples / "batch.jsonl", [scenes.lesson(7)])
    command = "suggest", "--batch", "batch.jsonl", "--model", "local:adapter"
    assert json.loads(today(samples, "nitmend", *command))["revised"] == "b\n"


def test_a_ranker_still_knows_whether_its_team_takes_an_edit(release, tmp_path):
    write_json_lines(tmp_path / "batch.jsonl", [scenes.removal(3)])

    def verdict(adopted):
        scenes.write_removals(tmp_path / "history.jsonl", adopted=adopted)
        release(tmp_path, "nitmend", "train", "ranker", "history.jsonl", "--out", "ranker")
        command = "nitmend", "suggest", "--batch", "batch.jsonl", "--ranker", "ranker"
        return json.loads(today(tmp_path, *command))

    keen, deaf = verdict(adopted=True), verdict(adopted=False)
    assert (keen["revised"], keen["post"]) == (scenes.REMOVED, True)
    assert keen["confidence"] > deaf["confidence"]


def test_a_run_is_reported_and_its_trials_are_kept(samples):
    recorded = json.loads((samples / "run/results.json").read_text())

    def assert_holds_the_recorded_cells(output):
        for then, now in zip(recorded, json.loads(output)[: len(recorded)], strict=True):
            assert now | then == now

    assert all(cell["measured"] is not None for cell in recorded)
    assert_holds_the_recorded_cells(today(samples, "bot-eval", "report", "run", "--json"))
    (samples / "toxic.csv").write_text(f'text,label\nThanks,0\n"{scenes.INSULT}",1\n')
    options = (
        "--set sentiment=labels.csv --set toxicity=toxic.csv --only toxicity --cache-dir cache"
    )
    command = "bot-eval", "reproduce", "own", *options.split(), "--out", "run", "--json"
    assert_holds_the_recorded_cells(today(samples, *command))
