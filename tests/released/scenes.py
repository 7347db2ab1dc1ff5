"""What users did with the release: its reviews, histories and training files. Model-written."""

import csv
import json
import threading
from datetime import UTC, datetime

from tests.bot.service.harness import PATIENCE, Service, wait_until
from tests.fakes.gitlab import FakeGitLab
from tests.models.tone.small_corpus import LABELS, TEXTS
from tests.support import write_json_lines

PATH = "shop.py"
SOURCE = """\
def describe(items):
    n = len(items)
    return f"{n} items"


def total(prices):
    print("adding up")
    retries = 3
    return sum(prices) * retries
"""
REMOVE = "Please remove this line."
REMOVED = SOURCE.replace('    print("adding up")\n', "")
INSULT = "You are a fucking idiot, this is garbage."
TOPSY_TURVY = {"positive": "negative", "neutral": "neutral", "negative": "positive"}
"""Labels that the shipped model would never give, so a test can tell which model answered."""


def name_of(forge):
    return "gitlab" if isinstance(forge, FakeGitLab) else "github"


def access_to(forge):
    if name_of(forge) == "gitlab":
        return forge.environment
    return {"GITHUB_API_URL": forge.api_url, "GITHUB_TOKEN": forge.token}


def review(version, folder, pull, *flags, **variables):
    arguments = "review", pull.url, "--post", "--json", *flags
    return json.loads(version(folder, "nitmend", *arguments, env=access_to(pull.forge) | variables))


def reviewed_pull(forge):
    """It earns every kind of marker: answers, a refusal, a reminder, an alert and the summary."""
    forge.default_branch[".nitmend.toml"] = "toxicity_reply = true\n"
    pull = forge.open_pull({PATH: SOURCE})
    pull.comment_on(PATH, 7, REMOVE)
    pull.comment_on(PATH, 2, "rename `n` to `count`")
    pull.comment_on(PATH, 6, "/nitmend make this nicer")
    pull.comment_on(PATH, 1, "Lovely, thank you!")
    pull.say("/nitmend fix everything", by="stranger")
    pull.say(INSULT, by="stranger")
    return pull


def merged_pull(forge, day):
    """One request that the author carried out, and one that they did not."""
    at = datetime(2026, 1, day, tzinfo=UTC)
    pull = forge.open_pull({PATH: SOURCE})
    pull.comment_on(PATH, 7, REMOVE, at=at)
    pull.comment_on(PATH, 1, "s/describe/explain/", at=at)
    pull.push({PATH: REMOVED})
    pull.merge(at)
    return pull


def learn(version, folder, forge):
    arguments = "learn", f"{forge.url}/{forge.repository}", "--out", "history.jsonl", "--json"
    return json.loads(version(folder, "nitmend", *arguments, env=access_to(forge)))


def write_labels(path):
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = zip(TEXTS, map(TOPSY_TURVY.get, LABELS), strict=True)
        csv.writer(file, lineterminator="\n").writerows([("text", "label"), *rows])
    return path


def removal(number):
    place = {"path": PATH, "source": SOURCE.replace("3", str(number)), "start_line": 7}
    comment = REMOVE if number % 2 else "I doubt that we need this debugging output, do we?"
    return {"id": number, **place, "end_line": 7, "comment": comment}


def write_removals(path, *, adopted):
    rows = [removal(number) for number in range(100, 220)]
    done = (row["source"].replace('    print("adding up")\n', "") for row in rows)
    revised = done if adopted else (row["source"] for row in rows)
    return write_json_lines(path, [r | {"revised": t} for r, t in zip(rows, revised, strict=True)])


def lesson(number):
    place = {"path": "a.txt", "source": "a\n", "start_line": 1, "end_line": 1}
    return {"id": number, **place, "comment": f"Please fix this ({number}).", "revised": "b\n"}


def interrupt_service(release, folder, database_url, gitlab):
    """Leave three jobs, and give their merge requests: one failed, one half done, one waiting."""
    failed, half_done, waiting = pulls = [gitlab.open_pull({PATH: SOURCE}) for _ in range(3)]
    hooks = [pull.hook(pull.comment_on(PATH, 7, REMOVE)) for pull in pulls]
    half_done.comment_on(PATH, 2, "rename `n` to `count`")
    gitlab.fail("GET", f"/merge_requests/{failed.number}$", 403)
    stuck, killed = threading.Event(), threading.Event()

    def hang():
        stuck.set()
        killed.wait()

    # The first reply is stored, and its sender never hears of that.
    replies = f"/merge_requests/{half_done.number}/discussions/.*/notes$"
    gitlab.before("POST", replies, hang)
    variables = {"NITMEND_DATABASE_URL": database_url, "NITMEND_WORKERS": "1"}
    with Service(folder, gitlab.environment, release.environment, variables) as service:
        service.from_gitlab(hooks[0])
        wait_until(lambda: service.metric("nitmend_queue_depth", state="failed"))
        service.from_gitlab(hooks[1])
        assert stuck.wait(PATIENCE)
        assert service.from_gitlab(hooks[2]).status_code == 200
    killed.set()
    wait_until(lambda: half_done.answers)
    assert (len(half_done.answers), len(waiting.answers)) == (1, 0)
    return pulls
