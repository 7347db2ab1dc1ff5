"""`bot-eval reproduce live`, on small mirrors."""

import hashlib
import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from eval.cli.main import main
from eval.live.answers import Answer, with_thresholds_refitted
from eval.live.threads import LiveThread, load
from eval.metrics.case import Case
from eval.recipes.ranker.left_out import save_left_out
from models.revise.lines import Span
from models.revise.ranking.calibration import Calibration
from models.revise.ranking.scorer import shipped_scorer
from tests.bot.driver import REMOVE, REMOVED, RENAME, RENAMED, SOURCE
from tests.fakes.gerrit import OTHER, OWNER, Mirror
from tests.support import invoke, write_json_lines


@pytest.fixture(scope="module")
def mirrors(tmp_path_factory):
    """Two changes alike, one of them a test row: a rename is made, and a removal is not."""
    folder = tmp_path_factory.mktemp("mirrors")
    mirror = Mirror(folder / "acme" / "shop.git")
    for number in 10, 11:
        files = {"shop.py": SOURCE, "notes.md": "Notes\n", "same.txt": "Same\n"}
        change = mirror.change(number, files, base={"same.txt": "Same\n"})
        change.reply(change.comment("shop.py", 2, RENAME), "Done.")
        change.comment("notes.md", 1, "Great work, thank you!", by=OTHER)
        change.comment("shop.py", 7, REMOVE)
        change.comment("shop.py", 8, "```suggestion\n    retries = 5\n```")
        change.comment("shop.py", 1, "Note to self.", by=OWNER)
        change.push(files | {"shop.py": RENAMED})
        change.merge()
    return folder


def reproduce(tmp_path, mirrors, *flags):
    places = "--cache-dir", tmp_path, "--data-dir", tmp_path, "--out", tmp_path / "out"
    chosen = "--set", f"mirrors={mirrors}", "--set", "projects=acme/shop"
    return invoke(main, "reproduce", "live", *places, *chosen, "--json", *flags)


def test_a_thread_has_what_the_bot_would_see_and_what_followed(mirrors, tmp_path):
    rename, _, removal, suggested, *training = load(["acme/shop"], tmp_path, mirrors)
    request = removal.request
    assert (request.source, request.comment, request.thread) == (SOURCE, REMOVE, ())
    assert [each.comment for each in request.precedents] == [RENAME]
    assert dict(request.files) == {"notes.md": "Notes\n"}
    assert request.changed == (Span(1, SOURCE.count("\n")),)
    assert (rename.later, rename.row.replies[0].by) == (RENAMED, "author")
    assert [each.is_test for each in (rename, *training)] == [True, *[False] * 4]
    assert suggested.holds_suggestion
    assert load(["acme/shop"], tmp_path, mirrors, until=datetime(2020, 1, 1, tzinfo=UTC)) == []


def test_posts_against_adoption_and_the_audit(mirrors, tmp_path):
    def audited(uuid, label, revised):
        sha1 = hashlib.sha1(revised.encode()).hexdigest()[:12]
        names = {"project": "acme/shop", "change": 11, "uuid": uuid}
        return names | {"label": label, "revised_sha1": sha1}

    (tmp_path / "live").mkdir()
    audit = audited("11_0", "good", RENAMED), audited("11_3", "nonsense", REMOVED + "other")
    write_json_lines(tmp_path / "live/audit.jsonl", audit)
    result = reproduce(tmp_path, mirrors)
    assert result.exit_code == 0, result.output
    cells = {(c["table"], c["dataset"], c["metric"]): c for c in json.loads(result.stdout)}
    measured = {place: cell["measured"] for place, cell in cells.items()}
    figures = [measured["Test rows", "All threads", m] for m in ("posts", "adopted", "exact")]
    assert figures == pytest.approx([2 / 3, 1 / 2, 1 / 2])
    assert cells["Test rows", "All threads", "adopted"]["low"] < 1 / 2
    assert measured["Sample, by language", "python", "posts"] == 1
    assert measured["Sample, by language", "markdown", "posts"] == 0
    kinds = "rename", "remove", "nothing spelled out"
    assert [measured["Test rows, by kind", kind, "posts"] for kind in kinds] == [1, 1, 0]
    assert [measured["Test rows, by kind", kind, "adopted"] for kind in kinds] == [1, 0, None]
    assert measured["Test rows", "Dittos", "posts"] == 0
    assert measured["Left out", "All threads", "posts"] is None
    assert [measured["Audit, training", each, "posts"] for each in ("good", "nonsense")] == [1, 0]
    assert "| python | 1.000" in (tmp_path / "out/report.md").read_text()


def test_an_organisation_is_judged_by_the_scorer_that_never_saw_it(mirrors, tmp_path):
    def left_out(cache):
        cache.mkdir(exist_ok=True)
        result = reproduce(cache, mirrors, "--only", "Left out/All threads")
        cells = json.loads(result.stdout)
        return next(c for c in cells if (c["table"], c["dataset"]) == ("Left out", "All threads"))

    assert "only the threshold" in left_out(tmp_path / "bare")["note"]
    for threshold, posts in (0, 2 / 3), (1.1, 0):
        cache = tmp_path / str(threshold)
        scorer = replace(shipped_scorer(), calibration=Calibration(1, 0, threshold))
        save_left_out("acme", scorer, cache)
        cell = left_out(cache)
        assert (cell["measured"], cell["note"]) == (pytest.approx(posts), "")


def test_a_missing_mirror_comes_with_the_command_that_makes_it(tmp_path):
    result = reproduce(tmp_path, tmp_path)
    assert (result.exit_code, "git clone --mirror" in result.stderr) == (1, True)


def test_an_organisation_has_no_say_in_its_own_threshold():
    def answers(project, confidence, fate):
        case = Case("", "", "", source="", confidence=confidence, posted=False, fate=fate)
        return [Answer(LiveThread(project, None, (), None), case)] * 100

    keen = answers("keen/a", 0.9, "exact") + answers("keen/b", 0.3, "exact")
    strict = answers("strict/a", 0.9, "further") + answers("strict/b", 0.3, "untouched")
    refitted = with_thresholds_refitted(keen + strict)
    posted = {each.thread.project for each in refitted if each.case.posted}
    assert posted == {"keen/a", "strict/a", "strict/b"}
