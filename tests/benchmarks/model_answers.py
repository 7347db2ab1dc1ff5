"""`python -m tests.benchmarks.model_answers`: what the bot makes of language models' answers.

`shared` and `own` replay a strong model's answers through `nitmend suggest`, from a loopback
endpoint. `write` puts our exact prompts for some live threads in files, with nothing of what
followed, for a model that has no endpoint. `keep` stores its answers as those that `own` replays.
`weak` and `adapter` put GPT-3.5's answers, and the shipped adapter's, through the same decision.
"""

import json
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import click
from platformdirs import user_cache_path
from scipy.stats import binomtest
from tokenizers import Tokenizer

import models
from bot.review.suggester import Suggester
from bot.settings import Policy
from eval.datasets import revision
from eval.datasets.splits import sample
from eval.live.threads import load
from eval.recipes.answers import recorded
from eval.recipes.answers.fit import fit_scorer
from eval.recipes.answers.samples import WithoutReview, adapter_threads, stated_cases
from eval.revision.answers import ADAPTER, RecordedGpt, tuned_generator
from models.revise.adoption import Fate, fate
from models.revise.llm.examples.pool import starter_pool
from models.revise.llm.prompts import structured
from models.revise.llm.reading.verdict import SCHEMA
from models.revise.ranking.answers_weights import SCORERS, SHIPPED_WEIGHTS, shipped_scorers
from models.revise.ranking.ranker import STATED
from models.revise.reviser import Reviser
from tests.fakes.openai import FakeOpenAI
from tests.models.hub import CHAT_MODEL, downloaded
from tests.support import NITMEND, SHARED

_SHOTS = 3
_THREADS_IN_A_FILE = 100
_FOLDER = click.Path(file_okay=False, path_type=Path)
_mirrors = click.option("--mirrors", type=_FOLDER)
_test = click.option("--test", is_flag=True, help="Take test threads, not training threads.")


class Replay:
    """An endpoint's step that finds the thread in the prompt, and repeats its answer.

    So an answer that fails a check is never mended.
    """

    def __init__(self, answers):
        self._by_place = defaultdict(list)
        for thread, answer in answers:
            self._by_place[thread.row.path, thread.row.start_line].append((thread, answer))

    def __call__(self, body):
        prompt = body["messages"][1]["content"]
        path = json.loads(re.search(r"^# The commented file: (.*)", prompt, re.M)[1])
        line = int(re.search(r"^The comment to act on, about lines? (\d+)", prompt, re.M)[1])
        _, answer = max(
            self._by_place[path, line], key=lambda pair: pair[0].row.comment.strip()[:80] in prompt
        )
        return json.dumps(answer)


def _batch_row(number, thread, answer):
    request = thread.request
    paths = {edit["path"] for edit in answer["edits"]} - {request.path}
    fields = ("path", "source", "start_line", "end_line", "comment")
    files = {path: request.files[path] for path in paths if path in request.files}
    return {"id": number, "files": files} | {name: getattr(request, name) for name in fields}


def _with_scorer(scorer, folder):
    """The environment in which the command judges answers by `scorer`, not the shipped one."""
    package = Path(models.__file__).parent
    shutil.copytree(package, folder / package.name, copy_function=os.symlink)
    weights = folder / SHIPPED_WEIGHTS.relative_to(package.parent)
    weights.unlink()
    weights.write_bytes(SCORERS.dump_json(shipped_scorers() | {STATED: scorer}))
    return {"PYTHONPATH": str(folder)}


def replay(answers, scorer=None):
    """Each thread and its answer, with what the command said."""
    with FakeOpenAI(Replay(answers)) as model, tempfile.TemporaryDirectory() as folder:
        batch = Path(folder, "batch.jsonl")
        batch.write_text("\n".join(json.dumps(_batch_row(n, *p)) for n, p in enumerate(answers)))
        environment = os.environ | model.environment
        environment |= _with_scorer(scorer, Path(folder, "code")) if scorer else {}
        command = [NITMEND, "suggest", "--batch", batch]
        output = subprocess.check_output(command, env=environment, cwd=folder)
    results = map(json.loads, output.splitlines())
    return [(*pair, said) for pair, said in zip(answers, results, strict=True)]


def _share(count, total):
    low, high = binomtest(count, total).proportion_ci(method="wilson") if total else (0, 1)
    return f"{count} ({count / max(1, total):.1%}; {low:.0%} to {high:.0%})"


def report(outcomes):
    posts = [(thread, answer, said) for thread, answer, said in outcomes if said["post"]]
    fates = [thread.fate(said["revised"]) for thread, _, said in posts]
    click.echo(f"Threads: {len(outcomes)}")
    click.echo(f"Posts: {_share(len(posts), len(outcomes))}")
    click.echo(f"Adopted: {_share(sum(fate.adopted for fate in fates), len(posts))}")
    click.echo(f"Exact: {_share(fates.count(Fate.EXACT), len(posts))}")
    declined = sum(answer["verdict"] != "edit" for _, answer, _ in posts)
    click.echo(f"Posted where the model declined: {declined}")


def _messages(thread):
    request = thread.request
    return structured.ask(request, starter_pool().nearest(request, _SHOTS)[::-1]).messages


@click.group()
def main():
    pass


@main.command()
@_mirrors
@_test
@click.option("--claim", type=float, help="Make the model state this confidence every time.")
@click.option("--left-out", is_flag=True, help="Judge each organisation by a fit on the others.")
def shared(mirrors, test, claim, left_out):
    """Replay the answers.jsonl of the shared data."""
    threads = load(mirrors=mirrors)
    every = list(recorded.shared_answers(SHARED / "data", threads))
    claimed = {} if claim is None else {"confidence": claim}
    answers = [(thread, answer | claimed) for thread, answer in every if thread.is_test == test]
    if not left_out:
        return report(replay(answers))
    cases, outcomes = list(stated_cases(every)), []
    for name in sorted({thread.organisation for thread, _ in answers}):
        scorer = fit_scorer(STATED, [case for case in cases if case.group != name])
        outcomes += replay([pair for pair in answers if pair[0].organisation == name], scorer)
    return report(outcomes)


@main.command()
@_mirrors
@_test
def own(mirrors, test):
    """Replay the answers to our own prompt, and count the tokens of each call."""
    answers = list(recorded.own_answers(t for t in load(mirrors=mirrors) if t.is_test == test))
    report(replay(answers))
    tokenizer = Tokenizer.from_file(f"{downloaded(CHAT_MODEL)}/tokenizer.json")
    calls = (
        [*(message.content for message in _messages(thread)), json.dumps([SCHEMA, answer])]
        for thread, answer in answers
    )
    tokens = [len(tokenizer.encode("\n".join(call))) for call in calls]
    fixed = len(tokenizer.encode(structured.instructions()))
    click.echo(f"Tokens a call: median {statistics.median(tokens):,.0f}, most {max(tokens):,}")
    click.echo(f"Tokens in the fixed part: {fixed}")


def _report_on(name, source, rows):
    """Each row is a request, and the author's later version of its file."""
    suggester, edits = Suggester(Reviser(source), Policy()), []
    for request, later in rows:
        verdict = suggester.decide(request, regardless=False)
        if verdict.revised is not None:
            edits.append((verdict.post, fate(request.source, verdict.revised, later).adopted))
    posts = [adopted for posted, adopted in edits if posted]
    click.echo(f"{name}, on {len(rows)} comments")
    click.echo(f"  Edits: {len(edits)}, of which adopted: {sum(right for _, right in edits)}")
    click.echo(f"  Posts: {_share(len(posts), len(rows))}")
    click.echo(f"  Adopted: {_share(sum(posts), len(posts))}")


@main.command()
@click.option("--count", default=1000)
def weak(count):
    """Replay GPT-3.5's answers to CodeReviewer's test rows."""
    rows = sample(revision.for_bot(revision.load(SHARED / "data", "codereviewer-test")), count)
    _report_on("GPT-3.5", RecordedGpt(rows), [(row.request, row.revised) for row in rows])


@main.command()
@_mirrors
@click.option("--count", default=400)
def adapter(mirrors, count):
    """Set the shipped adapter beside no model, on the threads of `bot-eval rebuild answers`."""
    rows = [(t.request, t.later) for t in adapter_threads(load(mirrors=mirrors), count)]
    _report_on("No model", None, rows)
    shipped = tuned_generator(ADAPTER, user_cache_path("nitmend"))
    _report_on("The adapter", WithoutReview(shipped), rows)


@main.command()
@click.argument("folder", type=_FOLDER)
@_mirrors
@_test
@click.option("--count", default=300)
@click.option("--seed", default=2026)
def write(folder, mirrors, test, count, seed):
    """Write FOLDER/prompts-N.txt. The answers go in answers-N.jsonl, each with its `id`."""
    threads = [t for t in load(mirrors=mirrors) if t.is_test == test and not t.holds_suggestion]
    chosen = random.Random(seed).sample(threads, count)
    prompts = [
        f"======== USER MESSAGE, id {number}\n{_messages(thread)[1].content}"
        for number, thread in enumerate(chosen)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "threads.json").write_text(json.dumps([thread.key for thread in chosen]))
    system = f"======== SYSTEM MESSAGE, the same for each\n{structured.instructions()}"
    for number, start in enumerate(range(0, len(prompts), _THREADS_IN_A_FILE), 1):
        text = "\n\n".join([system, *prompts[start : start + _THREADS_IN_A_FILE]])
        (folder / f"prompts-{number}.txt").write_text(text + "\n", encoding="utf-8")


@main.command()
@click.argument("folders", type=_FOLDER, nargs=-1, required=True)
@_mirrors
def keep(folders, mirrors):
    """Store the answers-N.jsonl of these folders, in place of those kept so far."""
    by_key, answers = {thread.key: thread for thread in load(mirrors=mirrors)}, []
    for folder in folders:
        keys = json.loads((folder / "threads.json").read_text())
        files = folder.glob("answers-*.jsonl")
        lines = [line for file in files for line in file.read_text("utf-8").split("\n") if line]
        by_id = {record["id"]: record for record in map(json.loads, lines)}
        if missing := sorted(set(range(len(keys))) - by_id.keys()):
            raise click.ClickException(f"{folder} has no answer for the ids {missing}.")
        answers += [(by_key[tuple(key)], by_id[number]) for number, key in enumerate(keys)]
    recorded.keep(answers)


if __name__ == "__main__":
    main()
