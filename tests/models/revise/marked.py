"""Requests written as code in which `»` opens each commented line."""

from bot.review.suggester import Suggester
from bot.settings import Policy
from models.revise.request import Request
from models.revise.reviser import Reviser


def request_for(path, marked, comment):
    lines = [number for number, line in enumerate(marked.split("\n"), 1) if line.startswith("»")]
    return Request(path, marked.replace("»", ""), lines[0], lines[-1], comment)


def verdict_on(request):
    return Suggester(Reviser(), Policy(), print).decide(request)


def posted(path, marked, comment, *, commanded=False):
    """The revision that the bot would post, unprompted unless `commanded`, or None."""
    request = request_for(path, marked, comment)
    suggester = Suggester(Reviser(), Policy(), print)
    verdict = suggester.attempt(request, commanded=True) if commanded else suggester.decide(request)
    return verdict.revised if verdict.post else None


def line_after(path, line, comment, *, commanded=False):
    """The same for one line, between two others that must stay as they are."""
    head, tail = "\n", "\n\n"
    revised = posted(path, f"{head}»{line}{tail}", comment, commanded=commanded)
    if revised is not None:
        assert revised.startswith(head)
        assert revised.endswith(tail)
        return revised[len(head) : -len(tail)]
    return None
