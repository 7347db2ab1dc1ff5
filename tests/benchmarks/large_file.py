"""`python -m tests.benchmarks.large_file`: what a rename costs in a file ten times as large."""

import gc
import time
from itertools import count

import click

from tests.bot.driver import codes, run
from tests.fakes.github import FakeGitHub

_TARGET = 12
_RUNS = 5
_NUMBERS = count()


def function(lines, every):
    body = (
        f"    total += {'n' if line % every == 0 else 'step'} * {line:06}\n"
        for line in range(lines)
    )
    return f"def weigh(items, step):\n    n = total = len(items)\n{''.join(body)}    return n\n"


def filler(lines):
    return "".join(f"def part{n}(items):\n    return items[{n:06}]\n" for n in range(lines // 2))


def far_apart(scale):
    return "big.py", 2, function(1_400 * scale, 700 * scale) + filler(1_700 * scale)


def everywhere(scale):
    return "big.py", 2, function(1_400 * scale, 5) + filler(1_700 * scale)


def minified(scale):
    others = "".join(f"function f{n:04}(a){{return a+{n:04}}}" for n in range(310 * scale))
    return "big.js", 1, f"function g(a){{var n=a.length;return n*n}}{others}\n"


def cpu_seconds(github, path, line, source):
    """Of the run that answers, and of the run after a push, which follows the suggestion."""
    # A last line of its own, so that no cache has seen this file.
    source += f"x = {next(_NUMBERS)}\n"
    pull = github.open_pull({path: source})
    pull.patches[path] = pull.patch(path)
    pull.comment_on(path, line, "Rename `n` to `count`.")
    answering, report = timed_run(pull)
    pull.push({"other.py": "y = 1\n"})
    return answering + timed_run(pull)[0], codes(report)[0]


def timed_run(pull):
    gc.collect()
    started = time.process_time()
    report = run(pull, min_confidence=0)
    return time.process_time() - started, report


@click.command()
def main():
    """Exits 1 if a file ten times as large costs over twelve times as much."""
    worst = 0
    with FakeGitHub() as github:
        for shape in far_apart, everywhere, minified:
            costs = []
            for scale in 1, 10:
                path, line, source = shape(scale)
                seconds, decision = min(
                    cpu_seconds(github, path, line, source) for _ in range(_RUNS)
                )
                click.echo(
                    f"{shape.__name__}, {len(source) / 1e3:.0f} KB: {seconds:.2f} s, {decision}"
                )
                costs.append(seconds)
            click.echo(f"{shape.__name__}: {costs[1] / costs[0]:.1f} times as much")
            worst = max(worst, costs[1] / costs[0])
    raise SystemExit(worst > _TARGET)


if __name__ == "__main__":
    main()
