"""Every edit that the operators make of a request, with its evidence."""

from dataclasses import dataclass, replace
from functools import cached_property

from models.revise.code.source import Code
from models.revise.code.splices import apply
from models.revise.comment.ditto import is_ditto, pointed_back_to
from models.revise.comment.intents import Action, Intent
from models.revise.comment.reader import Reading, read_comment
from models.revise.operators.analogy import carried_over
from models.revise.operators.catalog import edits_for
from models.revise.operators.edit import Edit
from models.revise.ranking.features import Features, describe
from models.revise.request import Request

_MAX_OPTIONS = 30


@dataclass(frozen=True)
class Option:
    intent: Intent
    edit: Edit
    features: Features
    makers: tuple[Intent, ...]
    """Every intent that leads to this result."""


class Slate:
    """A request, as it was read, and the options for it."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.code = Code.of(request)

    @cached_property
    def reading(self) -> Reading:
        """For a ditto, that of the nearest earlier comment whose request fits these lines."""
        own = read_comment(self.request.comment, self.code.language)
        if not is_ditto(self.request.comment):
            return own
        for steps, precedent in enumerate(pointed_back_to(self.request)):
            earlier = read_comment(precedent.comment, self.code.language)
            carried = carried_over(earlier.intents, precedent, self.code)
            intents = tuple(
                replace(each, everywhere=own.cues["everywhere"] > 0) for each in carried
            )
            if any(edits_for(intent, self.code) for intent in intents):
                return replace(earlier, intents=intents, cues={**earlier.cues, "ditto": steps + 1})
        return replace(own, intents=(), objection="no earlier request fits these lines")

    def options(self, intents: tuple[Intent, ...]) -> list[Option]:
        """One for each distinct result. It has the cues of every intent that leads to it."""
        found: dict[str, list[tuple[Intent, Edit]]] = {}
        for intent in intents:
            for edit in edits_for(intent, self.code):
                found.setdefault(self._result(edit), []).append((intent, edit))
        found.pop("", None)
        makers = [intent for each in found.values() for intent, _ in each]
        idiomatic = {intent.part[0] for intent in makers if intent.action is Action.IDIOM}
        options = []
        for (intent, edit), *others in list(found.values())[:_MAX_OPTIONS]:
            features = describe(self.code, self.reading, intent, edit)
            for other, _ in others:
                features = {name: 1.0 for name in other.cues if "." in name} | features
            if intent.action is not Action.IDIOM and intent.part[0] in idiomatic:
                features["idiom_fits"] = 1.0
            rivals = sum(each[0][0] is intent for each in found.values())
            features |= {"votes": 1 + len(others), "rivals": rivals, "options": len(found)}
            features |= self._company
            options.append(Option(intent, edit, features, (intent, *(each for each, _ in others))))
        return options

    @cached_property
    def _company(self) -> Features:
        """Lines that the reviewer had more to say about tend to be rewritten."""
        own = [each for each in self.request.precedents if each.path == self.request.path]
        gaps = [abs(each.line - self.request.start_line) for each in own]
        return {"earlier_in_file": len(own), "nearest_earlier": min(gaps)} if own else {}

    def _result(self, edit: Edit) -> str:
        """Equal for edits that give the same text, and empty for one that changes nothing."""
        code = self.code
        first, last = min(s.start for s in edit.splices), max(s.end for s in edit.splices)
        start = min(first, code.offsets[code.context.start])
        end = max(last, code.offsets[code.context.stop])
        revised = apply(code.text, edit.splices, start, end)
        return "" if revised == code.text[start:end] else f"{start} {revised}"
