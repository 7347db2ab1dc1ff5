"""Draws docs/demo.svg from what the demo does. `make docs` runs this."""

from html import escape

from bot.demo.story import COMMAND, play
from bot.review.reasons import Reason
from bot.review.render import diff_lines
from bot.review.suggestion import Suggestion
from tests.support import ROOT

FILE = ROOT / "docs/demo.svg"
WIDTH, MARGIN, LINE, PADDING, GAP = 900, 16, 18, 6, 6
LEFT, RIGHT = (MARGIN, 316), (364, WIDTH - MARGIN - 364)
"""Where each column starts, and its width."""

_STYLE = """\
text { font: 13px -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328 }
.title { font-size: 15px; font-weight: 600 }
.code { font: 12px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace }
.faint { fill: #59636e }
.page { fill: #f6f8fa; stroke: #d1d9e0 }
.card { fill: #fff; stroke: #d1d9e0 }
.removed { fill: #ffebe9 }
.added { fill: #dafbe1 }"""


def picture():
    story = play()
    shapes, top = [], 44
    shapes += [_text(LEFT[0], 30, "1. The reviewer comments", "title")]
    shapes += [_text(RIGHT[0], 30, "2. Nitmend answers in one review", "title")]
    for decision in story.report.decisions:
        outcome = decision.outcome
        if isinstance(outcome, Suggestion):
            answer = [(line, "code") for line in _changed(outcome.change)]
        elif outcome.reason is Reason.SETTLED:
            answer = [(f"Silence, because {decision.reason}.", "faint")]
        else:
            continue
        said = [
            (f"{c.author.title()}: {c.body}" if is_reply else c.body, "")
            for is_reply, c in enumerate(outcome.thread.comments)
        ]
        top = _row(shapes, top, said, answer)
    shapes += [_text(LEFT[0], top + 22, "3. The author takes it all", "title")]
    committed = [(story.answer, "")]
    top = _row(shapes, top + 34, [(COMMAND, "code")], committed) + MARGIN - GAP
    page = f'<rect class="page" x=".5" y=".5" width="{WIDTH - 1}" height="{top - 1}" rx="8"/>'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {top}" '
            f'width="{WIDTH}" height="{top}" role="img">',
            "<title>A review goes from comments to suggestions to one commit</title>",
            f"<style>\n{_STYLE}\n</style>",
            page,
            *shapes,
            "</svg>\n",
        ]
    )


def _changed(change):
    """Without the indentation that they share."""
    lines = [line for line in diff_lines(change) if line[0] in "+-"]
    indent = min(len(line[1:]) - len(line[1:].lstrip()) for line in lines)
    return [f"{line[0]} {line[1 + indent :]}" for line in lines]


def _row(shapes, top, left, right):
    """Adds two cards side by side, and returns where the next row starts."""
    height = max(len(left), len(right)) * LINE + 2 * PADDING
    for (x, width), lines in (LEFT, left), (RIGHT, right):
        shapes.append(_box(x, top, width, height, "card", radius=6))
        y = top + (height - len(lines) * LINE) // 2
        for text, style in lines:
            if shade := {"- ": "removed", "+ ": "added"}.get(text[:2]):
                shapes.append(_box(x + 1, y, width - 2, LINE, shade))
            shapes.append(_text(x + 10, y + 13, text, style))
            y += LINE
    shapes.append(_text(sum(LEFT) + 9, top + height // 2 + 4, "→", "faint"))
    return top + height + GAP


def _box(x, y, width, height, style, radius=0):
    return (
        f'<rect class="{style}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>'
    )


def _text(x, y, text, style):
    """Outside code, what stands between backticks is set as code."""
    pieces = [escape(piece) for piece in ([text] if style == "code" else text.split("`"))]
    pieces[1::2] = [f'<tspan class="code">{piece}</tspan>' for piece in pieces[1::2]]
    return f'<text class="{style}" x="{x}" y="{y}" xml:space="preserve">{"".join(pieces)}</text>'


if __name__ == "__main__":
    FILE.write_text(picture(), encoding="utf-8")
