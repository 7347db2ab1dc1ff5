"""`python -m tests.benchmarks.own_editor`: what one project's own history adds to the editor."""

import subprocess
import tempfile
from pathlib import Path

import click

from bot.review.suggester import Suggester
from bot.settings import Policy, Settings
from bot.toolkit import Toolkit
from eval.live.threads import load
from eval.recipes.reviser.rows import bare_request
from models.revise.history import Example, append_history
from tests.support import NITMEND


def report(name, model, threads):
    suggester = Suggester(Toolkit(Settings(model=model)).reviser, Policy())
    verdicts = ((each, suggester.decide(each.request, regardless=False)) for each in threads)
    edits = [(v.post, each.fate(v.revised).adopted) for each, v in verdicts if v.revised]
    posts = [adopted for posted, adopted in edits if posted]
    click.echo(
        f"{name}: {len(posts)} posts, {sum(posts)} adopted. "
        f"Its best edit, posted or not, is adopted {sum(adopted for _, adopted in edits)} times."
    )


@click.command()
@click.option("--project", default="redhat-openstack/infrared", show_default=True)
def main(project):
    """Train on the older two thirds of the project's training rows, and answer the rest."""
    threads = [t for t in load([project]) if not (t.is_test or t.holds_suggestion)]
    threads.sort(key=lambda thread: thread.row.written)
    older, newer = threads[: 2 * len(threads) // 3], threads[2 * len(threads) // 3 :]
    click.echo(f"{len(older):,} older threads, {len(newer):,} newer")
    with tempfile.TemporaryDirectory() as folder:
        history, ours = Path(folder, "history.jsonl"), Path(folder, "ours")
        rows = (Example(t.row.uuid, bare_request(t), t.source, later=t.later) for t in older)
        append_history(history, rows)
        subprocess.run([NITMEND, "train", "reviser", history, "--out", ours], check=True)
        report("The shipped editor", "local", newer)
        report("The project's own", f"local:{ours}", newer)


if __name__ == "__main__":
    main()
