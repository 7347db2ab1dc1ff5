"""`python -m tests.benchmarks.audit`: a blind reading of what is posted with no language model."""

import difflib
import hashlib
import json
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import click

from bot.review.suggester import Suggester
from bot.settings import Policy
from eval.live import threads
from eval.live.labels import labelled
from models.revise.llm.editor.folder import SHIPPED_EDITOR
from models.revise.llm.editor.runtime import Editor
from models.revise.reviser import Reviser

RUBRIC = """\
Each item is a reviewer's comment on the lines marked with >, and a bot's suggestion.
Label the suggestion as the project's maintainer would:
good       It does what the comment asks, and is safe to click.
partial    It is right as far as it goes, but the request, or the edit, is half done.
premature  The author had to answer a question or make a choice first.
nonsense   It is not what the comment asks, or it damages the code or the text.
"""
AROUND = 8


def post_on(thread, suggester):
    verdict = suggester.decide(thread.request, regardless=False)
    return verdict if verdict.post else None


def digest(verdict):
    return hashlib.sha1(verdict.revised.encode()).hexdigest()[:12]


def diff(path, old, new):
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), path, path, n=1, lineterm="")
    return list(lines)[1:]


def item(number, thread, verdict):
    request = thread.request
    first, last = request.start_line, request.end_line
    shown = [
        f"{'>' if first <= n <= last else ' '}{n:5} {line}"
        for n, line in enumerate(request.source.splitlines(), 1)
        if first - AROUND <= n <= min(last, first + 30) + AROUND
    ]
    earlier = [f"EARLIER COMMENT on {p.commented!r}: {p.comment}" for p in request.precedents[-3:]]
    edits = diff(request.path, request.source, verdict.revised)
    for path, text in verdict.proposal.files.items():
        edits += diff(path, request.files[path], text)
    is_short = len(request.comment) < 40
    head = [f"===== ITEM {number}: {request.path}", *shown, *earlier * is_short]
    lines = [*head, f"COMMENT: {request.comment}", "SUGGESTION:", *edits[:60]]
    return "\n".join(line[:1500] for line in lines)


def held_out():
    return [each for each in threads.load() if each.is_test and not each.holds_suggestion]


@dataclass
class Subject:
    suggester: Suggester
    labels: Path
    """Model-labelled, with no sight of what became of each suggestion."""


@click.group()
@click.option("--editor", is_flag=True, help="Audit NITMEND_MODEL=local.")
@click.pass_context
def main(context, editor):
    """Targets: at most 2% nonsense and 6% half done."""
    reviser = Reviser(editor=Editor(SHIPPED_EDITOR) if editor else None)
    labels = Path(__file__).with_name("audit-editor.jsonl" if editor else "audit.jsonl")
    context.obj = Subject(Suggester(reviser, Policy()), labels)


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--posts", default=300, show_default=True)
@click.pass_obj
def write(subject, folder, posts):
    """Write items.txt for a model to label, and keys.jsonl, which it must not see."""
    pool, suggester, items, keys = held_out(), subject.suggester, [RUBRIC], []
    random.Random(0).shuffle(pool)
    for thread in pool:
        if len(keys) < posts and (verdict := post_on(thread, suggester)):
            items.append(item(len(keys), thread, verdict))
            named = dict(zip(("project", "change", "uuid"), thread.key, strict=True))
            keys.append(json.dumps(named | {"revised_sha1": digest(verdict)}))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "items.txt").write_text("\n\n".join(items) + "\n", encoding="utf-8")
    (folder / "keys.jsonl").write_text("\n".join(keys) + "\n")


@main.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.pass_obj
def record(subject, folder):
    """Keep the labels of labels.txt, whose lines are `NUMBER LABEL`."""
    labels = dict(line.split()[:2] for line in (folder / "labels.txt").read_text().splitlines())
    keys = map(json.loads, (folder / "keys.jsonl").read_text().splitlines())
    lines = (json.dumps(key | {"label": labels[str(n)]}) for n, key in enumerate(keys))
    subject.labels.write_text("\n".join(lines) + "\n")


@main.command()
@click.pass_obj
def report(subject):
    """The labels of the suggestions that today's bot still posts."""
    suggester, counts, gone = subject.suggester, Counter(), 0
    for thread, row in labelled(subject.labels, held_out()):
        verdict = post_on(thread, suggester)
        if verdict and digest(verdict) == row["revised_sha1"]:
            counts[row["label"]] += 1
        else:
            gone += 1
    for label, count in counts.most_common():
        click.echo(f"{label}: {count} of {counts.total()}, {count / counts.total():.1%}")
    click.echo(f"No longer posted as labelled: {gone}")


if __name__ == "__main__":
    main()
