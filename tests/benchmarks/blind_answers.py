"""`python -m tests.benchmarks.blind_answers`: our prompt, answered by a model with no endpoint.

`write` puts the exact prompts for some live threads in files, with nothing of what followed.
`score` replays the answers through the bot, and judges what it would have posted.
"""

import json
import random
import statistics
from pathlib import Path

import click

from eval.live.threads import load
from models.chat.protocol import ModelError
from models.revise.llm.examples.pool import starter_pool
from models.revise.llm.prompts import structured

_SHOTS = 3
_THREADS_IN_A_FILE = 100
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.group()
def main():
    pass


@main.command()
@click.argument("folder", type=_FOLDER)
@click.option("--mirrors", type=_FOLDER)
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


if __name__ == "__main__":
    main()
