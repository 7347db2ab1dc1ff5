"""`python -m tests.benchmarks.model_answers`: a strong model's answers, through `nitmend suggest`.

`recorded` replays the shared answers. `write` puts our exact prompts for some live threads in
files, with nothing of what followed, for a model that has no endpoint here. `score` replays its
answers.
"""

import json
import os
import random
import re
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import click
from tokenizers import Tokenizer

from eval.live.labels import labelled
from eval.live.threads import load
from models.chat.protocol import ModelError
from models.revise.adoption import Fate
from models.revise.lines import split_lines
from models.revise.llm.examples.pool import starter_pool
from models.revise.llm.prompts import structured
from tests.fakes.openai import FakeOpenAI
from tests.models.hub import CHAT_MODEL, downloaded
from tests.support import NITMEND, SHARED

_SHOTS = 3
_THREADS_IN_A_FILE = 100
_FOLDER = click.Path(file_okay=False, path_type=Path)
_mirrors = click.option("--mirrors", type=_FOLDER)


class Replay:
    """An endpoint's step that finds the thread in the prompt, and repeats its answer."""

    def __init__(self, answers):
        self._by_place = defaultdict(list)
        for thread, answer in answers:
            self._by_place[thread.row.path, thread.row.start_line].append((thread, answer))
        self._tokenizer = Tokenizer.from_file(f"{downloaded(CHAT_MODEL)}/tokenizer.json")
        self.tokens = []

    def __call__(self, body):
        prompt = body["messages"][1]["content"]
        path = json.loads(re.search(r"^# The commented file: (.*)", prompt, re.M)[1])
        line = int(re.search(r"^The comment to act on, about lines? (\d+)", prompt, re.M)[1])
        _, answer = max(
            self._by_place[path, line], key=lambda pair: pair[0].row.comment.strip()[:80] in prompt
        )
        text = json.dumps(answer)
        said = [
            *(m["content"] for m in body["messages"]),
            json.dumps(body["response_format"]),
            text,
        ]
        self.tokens.append(len(self._tokenizer.encode("\n".join(said))))
        return text


def _batch_row(number, thread, answer):
    request = thread.request
    paths = {edit.get("path") for edit in answer["edits"]} - {request.path, None}
    fields = ("path", "source", "start_line", "end_line", "comment")
    files = {path: request.files[path] for path in paths if path in request.files}
    return {"id": number, "files": files} | {name: getattr(request, name) for name in fields}


def replay(answers):
    """Prints the figures, and returns what the command said of each thread."""
    step = Replay(answers)
    with FakeOpenAI(step) as model, tempfile.TemporaryDirectory() as folder:
        batch = Path(folder, "batch.jsonl")
        batch.write_text("\n".join(json.dumps(_batch_row(n, *p)) for n, p in enumerate(answers)))
        command = [NITMEND, "suggest", "--batch", batch]
        output = subprocess.check_output(command, env=os.environ | model.environment, cwd=folder)
    results = list(map(json.loads, output.splitlines()))
    posts = [(*pair, said) for pair, said in zip(answers, results, strict=True) if said["post"]]
    fates = [thread.fate(said["revised"]) for thread, _, said in posts]
    adopted, exact = sum(fate.adopted for fate in fates), fates.count(Fate.EXACT)
    click.echo(
        f"{len(answers)} threads, {len(posts)} posts ({len(posts) / len(answers):.1%}), "
        f"{adopted} adopted ({adopted / max(1, len(posts)):.1%}), "
        f"{exact} exact ({exact / max(1, len(posts)):.1%}). "
        f"Posted where the model declined: {sum(a['verdict'] != 'edit' for _, a, _ in posts)}. "
        f"{len(step.tokens)} calls, of a median {statistics.median(step.tokens):,.0f} tokens."
    )
    return results


def _as_answered(thread, record, claim):
    source, edits = thread.source, []
    lines = split_lines(source)
    for edit in record["edits"]:
        pieces = (p if isinstance(p, str) else source[p[0] : p[1]] for p in edit["pieces"] or ())
        old = "".join(lines[edit["start"] - 1 : edit["end"]])
        new = "" if edit["pieces"] is None else "".join(pieces) + "\n"
        edits.append({"path": thread.row.path, "line": edit["start"], "old": old, "new": new})
    confidence = record["confidence"] if claim is None else claim
    return {"verdict": record["verdict"], "confidence": confidence, "edits": edits}


@click.group()
def main():
    pass


@main.command()
@_mirrors
@click.option("--test", is_flag=True, help="Take test threads, not training threads.")
@click.option("--claim", type=float, help="Make the model state this confidence every time.")
def recorded(mirrors, test, claim):
    """Replay the shared answers.jsonl."""
    records = labelled(SHARED / "data/live/answers.jsonl", load(mirrors=mirrors))
    replay([(t, _as_answered(t, record, claim)) for t, record in records if t.is_test == test])


@main.command()
@click.argument("folder", type=_FOLDER)
@_mirrors
@click.option("--test", is_flag=True, help="Take test threads, not training threads.")
@click.option("--count", default=300)
@click.option("--seed", default=0)
def write(folder, mirrors, test, count, seed):
    """Write FOLDER/prompts-N.txt. The answers go in answers-N.jsonl, each with its `id`."""
    threads = [t for t in load(mirrors=mirrors) if t.is_test == test and not t.holds_suggestion]
    chosen = random.Random(seed).sample(threads, count)
    prompts = []
    for number, thread in enumerate(chosen):
        request = thread.request
        try:
            question = structured.ask(request, starter_pool().nearest(request, _SHOTS)[::-1])
        except ModelError:
            continue
        prompts.append(f"======== USER MESSAGE, id {number}\n{question.messages[1].content}")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "threads.json").write_text(json.dumps([thread.key for thread in chosen]))
    system = f"======== SYSTEM MESSAGE, the same for each\n{structured.instructions()}"
    for number, start in enumerate(range(0, len(prompts), _THREADS_IN_A_FILE), 1):
        text = "\n\n".join([system, *prompts[start : start + _THREADS_IN_A_FILE]])
        (folder / f"prompts-{number}.txt").write_text(text + "\n", encoding="utf-8")
    sizes = [len(system) + len(prompt) for prompt in prompts]
    click.echo(f"{len(prompts)} prompts, of a median {statistics.median(sizes):,.0f} characters.")


@main.command()
@click.argument("folder", type=_FOLDER)
@_mirrors
def score(folder, mirrors):
    """Replay FOLDER/answers-N.jsonl, and write each thread's outcome to FOLDER/outcomes.tsv."""
    by_key = {thread.key: thread for thread in load(mirrors=mirrors)}
    threads = [by_key[tuple(key)] for key in json.loads((folder / "threads.json").read_text())]
    files = sorted(folder.glob("answers-*.jsonl"))
    records = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    answers = [(threads[record.pop("id")], record) for record in records]
    rows = [("project", "change", "uuid", "verdict", "claim", "posted", "fate")]
    for (thread, answer), said in zip(answers, replay(answers), strict=True):
        fate = "none" if said["revised"] is None else thread.fate(said["revised"]).name.lower()
        rows.append((*thread.key, answer["verdict"], answer["confidence"], int(said["post"]), fate))
    (folder / "outcomes.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


if __name__ == "__main__":
    main()
