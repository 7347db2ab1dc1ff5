"""An option beside the code that it changes."""

from dataclasses import dataclass

from models.revise.code.source import Code
from models.revise.comment.intents import Action, Intent
from models.revise.ranking.options import Option

_NEAR = 30


@dataclass(frozen=True)
class Sight:
    """The splice that is nearest to the comment stands for the edit."""

    code: Code
    option: Option
    start: int
    end: int
    new: str

    @classmethod
    def of(cls, code: Code, option: Option) -> "Sight":
        line = code.commented.start
        nearest = min(option.edit.splices, key=lambda each: abs(code.line_at(each.start) - line))
        return cls(code, option, *nearest)

    @property
    def intent(self) -> Intent:
        return self.option.intent

    @property
    def old(self) -> str:
        return self.code.text[self.start : self.end]

    @property
    def before(self) -> str:
        return self.code.text[max(0, self.start - _NEAR) : self.start]

    @property
    def after(self) -> str:
        return self.code.text[self.end : self.end + _NEAR]

    @property
    def in_prose(self) -> bool:
        return bool(self.has("zone"))

    @property
    def found_own_place(self) -> bool:
        """The comment does not name the text that changes."""
        return not any(e.named and e.action is not Action.REWRITE for e in self.option.makers)

    def has(self, feature: str) -> float:
        return self.option.features.get(feature, 0)
