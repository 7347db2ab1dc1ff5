"""From a request to the best revision that is safe to apply."""

import re
from pathlib import Path
from typing import Any

from models.chat.protocol import ModelError
from models.revise.lines import split_lines
from models.revise.request import Proposal, Request
from models.revise.syntax import parses_no_worse

_RENAME = re.compile(r"rename `(\w{1,99})` to `(\w{1,99})`", re.I)


class Reviser:
    def __init__(self, generator: Any = None, ranker: Path | None = None) -> None:
        self._generator = generator
        self.min_confidence = 0.5

    def propose(self, request: Request, *, use_model: bool = True) -> Proposal:
        lines = split_lines(request.source)
        commented = "".join(lines[request.start_line - 1 : request.end_line])
        if (asked := _RENAME.match(request.comment)) and asked[1] in commented:
            revised = re.sub(rf"\b{asked[1]}\b", asked[2], request.source)
            if revised != request.source:
                return Proposal(revised, 0.9, "literal.rename", "renames as the comment says")
        tokens = 0
        if self._generator is not None and use_model:
            try:
                generation = self._generator.generate(request)
            except ModelError as error:
                return Proposal(
                    None, 0, "", "the model failed", error.tokens, str(error), error.unavailable
                )
            tokens = generation.tokens
            for each in generation.candidates:
                if each.revised != request.source and parses_no_worse(
                    request.path, request.source, each.revised
                ):
                    return Proposal(each.revised, 0.5, each.origin, "the model's revision", tokens)
        return Proposal(None, 0.0, "", "the comment spells out no edit", tokens)
