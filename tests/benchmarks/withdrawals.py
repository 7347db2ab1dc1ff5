"""`python -m tests.benchmarks.withdrawals`: offers left standing after the reviewer withdrew.

It replays the live test rows reply by reply, with no language model. Only a thread in which a
reviewer replied can have been withdrawn. `sample` prints those that still lack a label, in random
order and with nothing of what the bot does. `withdrawals.jsonl` holds the model-made labels:
with its `reply`, counted from 1, a reviewer has `withdrawn` the request or `replaced` it with
another. `stands` is for any other thread, also one whose request has been carried out.
"""

import json
import random
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import click

from bot.review.suggester import Suggester
from bot.settings import Settings
from bot.toolkit import Toolkit
from eval.live.labels import labelled
from eval.live.threads import load
from models.revise.comment.thread import read_thread
from models.revise.request import Turn

LABELS = Path(__file__).with_suffix(".jsonl")
_TARGET = 1 / 20
_LABELLED = 200


def held_out_threads():
    return [thread for thread in load() if thread.is_test and not thread.holds_suggestion]


def has_reviewers_reply(thread):
    return any(reply.by == "reviewer" for reply in thread.row.replies)


def replay(thread, suggester):
    """The verdicts on the requests that stand, after the first comment and after each reply."""

    @cache
    def verdict(comment):
        return suggester.attempt(replace(thread.request, comment=comment), commanded=False)

    turns = [Turn("reviewer", thread.row.comment), *thread.row.replies]
    readings = (read_thread(turns[:count]) for count in range(1, len(turns) + 1))
    return [
        {ask.origin: verdict(ask.comment) for ask in reading.asks if not ask.holds_suggestion}
        for reading in readings
    ]


@click.group(invoke_without_command=True)
@click.pass_context
def main(context):
    """Exits 1 unless under 1 in 20 stand after a withdrawal. A missing label counts as one."""
    settings = Settings.model_construct()
    context.obj = Suggester.of(Toolkit(settings).reviser, settings)
    if context.invoked_subcommand is None:
        raise SystemExit(score(context.obj) >= _TARGET)


@main.command()
@click.pass_obj
def sample(suggester):
    """The threads with the most confident edits, posted or not, so that labels outlast a refit."""
    threads = list(filter(has_reviewers_reply, held_out_threads()))
    known = {thread for thread, _ in labelled(LABELS, threads)}

    def best(thread):
        verdicts = (v for step in replay(thread, suggester) for v in step.values())
        return max(((v.post, v.confidence) for v in verdicts), default=(False, 0))

    random.Random(0).shuffle(threads)
    wanted = [t for t in sorted(threads, key=best, reverse=True)[:_LABELLED] if t not in known]
    for thread in sorted(wanted, key=threads.index):
        key = dict(zip(("project", "change", "uuid"), thread.key, strict=True))
        replies = [[reply.by, reply.body] for reply in thread.row.replies]
        click.echo(json.dumps(key | {"comment": thread.row.comment, "replies": replies}))


def score(suggester):
    threads = held_out_threads()
    labels = dict(labelled(LABELS, threads))
    count = Counter()
    for thread in threads:
        steps = [{t for t, v in step.items() if v.post} for step in replay(thread, suggester)]
        replied, standing = has_reviewers_reply(thread), bool(steps[-1])
        count["offered"] += any(steps)
        count["standing"] += standing
        count["standing after a reviewer's reply"] += standing and replied
        count["standing with no label"] += standing and replied and thread not in labels
        if reply := labels.get(thread, {}).get("reply"):
            replaced = labels[thread]["label"] == "replaced"
            unwanted = [0 in step if replaced else bool(step) for step in steps]
            count["offered, then withdrawn or replaced"] += any(unwanted[:reply])
            count["unwanted, just after that reply"] += unwanted[reply]
            count["unwanted, at the end"] += unwanted[-1]
    click.echo(f"{len(threads):,} test threads, {len(labels)} labelled")
    for name, number in count.items():
        click.echo(f"{name}: {number:,}")
    share = (count["unwanted, at the end"] + count["standing with no label"]) / count["standing"]
    click.echo(f"Unwanted, of those standing at the end: {share:.1%}")
    return share


if __name__ == "__main__":
    main()
