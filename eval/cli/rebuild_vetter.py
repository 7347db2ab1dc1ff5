"""`bot-eval rebuild vetter`: the confidence of edits under NITMEND_MODEL=local."""

from pathlib import Path

import click

from eval.cli import options
from eval.live.threads import load
from eval.recipes.ranker.calibrate import posts
from eval.recipes.ranker.left_out import left_out_scorer
from eval.recipes.reviser.rows import is_held_out
from eval.recipes.reviser.vetter import case_of, fit_vetter, left_out_results
from models.errors import NitmendError
from models.revise.llm.editor.folder import SHIPPED_EDITOR
from models.revise.llm.editor.runtime import Editor
from models.revise.ranking.vetting import SHIPPED_VETTER


@click.command()
@options.cache_dir
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default=SHIPPED_VETTER,
    help="[default: in place]",
)
def command(cache_dir: Path, out: Path) -> None:
    """Fit the editor's confidence, on the threads that it never saw. Rebuild `ranker` first."""
    threads = list(filter(is_held_out, load(cache_dir=cache_dir)))
    names = {thread.organisation for thread in threads}
    scorers = {name: each for name in names if (each := left_out_scorer(name, cache_dir))}
    if scorers.keys() != names:
        raise NitmendError("Run `bot-eval rebuild ranker` with this cache first.")
    editor = Editor(SHIPPED_EDITOR)
    with options.progress_bar() as bar:
        cases = [case_of(thread, editor, scorers) for thread in bar.track(threads)]
    results = list(left_out_results(cases))
    vetter = fit_vetter(cases, results)
    out.write_text(vetter.model_dump_json(indent=2) + "\n", encoding="utf-8")
    posted = posts(results, vetter.calibration)
    share, adopted = len(posted) / len(cases), sum(each.adopted for each in posted)
    click.echo(f"Each left out: {share:.1%} of {len(cases):,} posted, {adopted:,} adopted")
    click.echo(f"Wrote {out}, with a threshold of {vetter.calibration.threshold:.3f}.")
