"""What can be seen of a model's edit without trusting the model."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from models.revise.code.endings import normalised
from models.revise.line_edits import edits_between
from models.revise.lines import Span, split_lines
from models.revise.ranking.best import Scored
from models.revise.request import Candidate, Request

_TOKEN = re.compile(r"\w+|[^\w\s]")
_WORD = re.compile(r"\w+")
_MANY_TOKENS = 12
"""Past this, the size of an edit tells nothing that the model's own confidence does not."""
_SURE, _HOPELESS = 3.0, -3.0
"""Log odds beyond which a built-in edit's score says nothing more."""


def agreeing(request: Request, answer: Candidate, built_in: Sequence[Scored]) -> Scored | None:
    """The built-in edit that is the same. White space counts only where it is all that changed."""
    squeezed = answer.revised.split()
    spacing_only = "".join(squeezed) == "".join(request.source.split())
    for edit in built_in:
        if edit.revised == answer.revised or (
            not spacing_only and "".join(edit.revised.split()) == "".join(squeezed)
        ):
            return edit
    return None


def describe(request: Request, answer: Candidate, twin: Scored | None) -> dict[str, float]:
    old, new = (split_lines(normalised(text)) for text in (request.source, answer.revised))
    edits = edits_between(old, new)
    before = _tokens(line for edit in edits for line in edit.old)
    after = _tokens(line for edit in edits for line in edit.new)
    added, removed = after - before, before - after
    said = set(_WORD.findall(request.comment.lower()))
    unsaid = [word for word in added if _WORD.match(word) and word.lower() not in said]
    commented = Span(request.start_line, request.end_line)
    facts = {
        "agrees": float(twin is not None),
        "agreeing_score": min(max(twin.score, _HOPELESS), _SURE) - _HOPELESS if twin else 0.0,
        "added": math.log1p(added.total()),
        "written": math.log1p(min(added.total(), _MANY_TOKENS)),
        "removed": math.log1p(removed.total()),
        "only_removes": float(bool(removed) and not added),
        "unsaid": math.log1p(len(unsaid)),
        "invented": math.log1p(sum(word not in request.source for word in unsaid[:50])),
        "adds_what_is_said": _share(added, said),
        "removes_what_is_said": _share(removed, said),
        "places": math.log(max(1, len(edits) + len(answer.files))),
        "distance": math.log1p(min((edit.distance(commented) for edit in edits), default=50)),
        "comment_length": math.log1p(len(request.comment.split())),
        "question": float("?" in request.comment),
    }
    if (claim := answer.evidence.get("claim")) is not None:
        claim = min(max(claim, 0.02), 0.98)
        facts["claim"] = math.log(claim / (1 - claim))
    searched = ("mean_log_probability", "share_of_probability", "probability_unchanged")
    if "log_probability" in answer.evidence:
        facts["log_probability"] = max(answer.evidence["log_probability"], -10.0)
        facts |= {name: answer.evidence[name] for name in searched}
    return facts


def _tokens(lines: Iterable[str]) -> Counter[str]:
    return Counter(token for line in lines for token in _TOKEN.findall(line))


def _share(tokens: Counter[str], said: set[str]) -> float:
    words = [token.lower() for token in tokens if _WORD.match(token)]
    return sum(word in said for word in words) / len(words) if words else 0.0
