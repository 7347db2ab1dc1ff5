"""What a comment asks for, in terms that need no English."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto


class Action(StrEnum):
    REPLACE = auto()
    """`offered` takes the place of `named`."""
    REWRITE = auto()
    """`offered` is how some of the commented text should read. It is not said which."""
    RENAME = auto()
    """`named`, or else the name that the lines declare, becomes `offered`."""
    RESTYLE = auto()
    """`named`, or else the `thing`, takes the style `offered`, such as `snake_case`."""
    RESPELL = auto()
    """There is a typo: `named`, if that is said."""
    REMOVE = auto()
    """`named`, or else the `thing`, or else the commented lines, go."""
    INSERT = auto()
    """`offered` is missing, at the `place` beside `named` if that is said."""
    ADD_MODIFIER = auto()
    DROP_MODIFIER = auto()
    """`offered` is the modifier, and `named` the declaration if that is said."""
    RESPACE = auto()
    """`offered` names the change of white space."""
    IDIOM = auto()
    """`offered` names one of the language's idioms."""
    MOVE = auto()
    """The `thing` goes to the `place`."""


class Firmness(IntEnum):
    MUSING = 0
    """A condition, or one of several alternatives."""
    QUESTION = 1
    HEDGED = 2
    FIRM = 3


@dataclass(frozen=True)
class Intent:
    action: Action
    named: str = ""
    """Text that the comment takes from the code."""
    offered: str = ""
    thing: str = ""
    """What the comment calls its target, as one plain noun: `import`, `parameter`, `comment`."""
    place: str = ""
    firmness: Firmness = Firmness.FIRM
    everywhere: bool = False
    """It holds for the other such places too: "here and below"."""
    part: tuple[int, float] = (0, 0)
    """Its sentence, and its place there. Intents that share a part are rival readings."""
    clear: bool = False
    """The words say that this is wanted. Otherwise it is a reading that the code must bear out."""
    cues: Mapping[str, float] = field(default_factory=dict, hash=False)
    """How it was phrased, as evidence for the ranker."""
    terms: tuple[str, ...] = ()
    """The words around it, for the learned reader."""

    @property
    def is_instruction(self) -> bool:
        """It comes from words such as "remove" or "should be", and not from text merely quoted."""
        return any(cue == "sed" or cue.startswith("phrasing.") for cue in self.cues)
