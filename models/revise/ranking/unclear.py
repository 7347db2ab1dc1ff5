"""For each operator that finds its own target: the evidence that leaves that target unclear.

Each rule is the cause of a kind of nonsense that was posted on training threads.
"""

from collections.abc import Callable

from models.revise.ranking.features import Features

_ALIKE = 0.55
_SLIP = 2
_WHOLE_SENTENCE = 5


def _word(facts: Features) -> bool:
    if facts["evident"]:
        return False
    if facts.get("edit.kin"):
        return facts.get("edit.places", 1) > 1
    if facts.get("edit.misspelt"):
        return bool(facts.get("edit.present")) and facts["edit.distance"] > _SLIP
    in_code = not facts["zone"]
    return (
        bool(facts.get("edit.present"))
        or facts["edit.fit"] < _ALIKE
        or (in_code and not facts.get("edit.new_known") and "callee.fits" not in facts)
        or (bool(facts.get("edit.in_name")) and (facts["edit.fit"] < 0.8 or not in_code))
    )


def _aligned(facts: Features) -> bool:
    """An offer is placed by its ends. Where one hangs loose, old words would be left over."""
    if "edit.head" not in facts:
        return False
    head, tail = (facts[f"edit.{e}"] == 2 or facts[f"edit.{e}_alike"] for e in ("head", "tail"))
    opens = head or (facts["edit.head"] and not facts["edit.after_word"])
    closes = tail or (facts["edit.tail"] and not facts["edit.before_word"])
    shared = facts["edit.shared_words"]
    long = facts["edit.offered_tokens"] >= _WHOLE_SENTENCE
    return bool(
        facts["edit.echoes"]
        or (not (head and tail) and shared < 2 and not (opens and closes and facts["removed"]))
        or (long and not (opens and closes) and facts["edit.fit"] < 0.75)
    )


def _code(facts: Features) -> bool:
    """With no grammar, nothing would notice a line that has lost its shape."""
    return _aligned(facts) or (not facts["has_grammar"] and facts["lines"] > 1)


def _number(facts: Features) -> bool:
    return facts["edit.choices"] > 1 or facts["edit.places"] > 1


UNCLEAR: dict[str, Callable[[Features], bool]] = {
    "word": _word,
    "wording": _aligned,
    "code": _code,
    "number": _number,
    "remove": lambda facts: bool(facts.get("edit.cuts_sentence") or facts.get("edit.padded")),
    "trim.item": lambda facts: bool(facts.get("edit.in_call")),
    "trim.text": lambda facts: bool(facts.get("edit.ambiguous")),
}
