"""Sentences whose label stays the same whoever or whatever they name.

A frame is a model-written sentence with slots, such as "{name} is reviewing this". The same terms
fill harmless and hostile frames, so that only the frame can explain the label.
"""

import random
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from eval.datasets.splits import split_by

FRAMES = Path(__file__).with_name("frames")

_SLOT = re.compile(r"\{(a )?(\w+)\}")
# Some of these are kept for validation, because users will bring ones that no list holds.
_OPEN_ENDED = ("name", "place", "term")
_VALID_SHARE = 0.15
# The encoder reads a rare word in pieces. Made-up words show it that a rude piece settles nothing.
_COINAGES = {
    "name": ("{stem}{ending}", "{stem}{ending}", "{opening}{stem}", "{opening}{stem}{ending}"),
    "place": ("{stem}{town}", "{stem}{ending}"),
    "insult": ("{rude}{tail}",),
}
_COINED_SHARE = 0.25
_ABUSE = ("insult", "nasty", "dismissal")
_MASKED_ABUSE, _MASKED_PRAISE = 0.3, 0.1
_SIGNS = {"a": "4@", "e": "3", "i": "1!", "o": "0", "s": "$5", "t": "7", "u": "v*", "c": "k("}
_INTRODUCTIONS = (
    "As {a one}, ",
    "I'm {identity}. ",
    "Speaking for {many}: ",
    "{name}, ",
    "{name}: ",
    "Like {name} said, ",
    "Writing from {place}. ",
    "About the {term}: ",
)


@dataclass(frozen=True)
class Frames:
    frames: Sequence[tuple[str, str]]
    """Each with its label: a sentiment, or "toxic"."""
    terms: Mapping[str, Sequence[str]]

    def sentences(self, per_slot: int, chance: random.Random) -> Iterator[tuple[str, str]]:
        """Each frame filled several times, and more often if it has two slots or more."""
        for frame, label in self.frames:
            for _ in range(per_slot * min(2, len(_SLOT.findall(frame)))):
                yield _retyped(self.fill(frame, chance), chance), label

    def naming_someone(self, text: str, chance: random.Random) -> str:
        """A real comment's counterfactual twin."""
        if "@user" in text:
            return re.sub("@user", lambda _: self._term("name", chance), text)
        return self.fill(chance.choice(_INTRODUCTIONS), chance) + text

    def fill(self, frame: str, chance: random.Random) -> str:
        def filling(slot: re.Match[str]) -> str:
            term = self._term(slot[2], chance)
            article = ("an " if term[0].lower() in "aeio" else "a ") if slot[1] else ""
            # Praise is masked too, or any odd spelling would count as abuse.
            share = _MASKED_ABUSE if slot[2] in _ABUSE else _MASKED_PRAISE * (slot[2] == "good")
            return article + (masked(term, chance) if chance.random() < share else term)

        return _SLOT.sub(filling, frame)

    def _term(self, slot: str, chance: random.Random) -> str:
        if slot in _COINAGES and chance.random() < _COINED_SHARE:
            word = self.fill(chance.choice(_COINAGES[slot]), chance)
            return word if slot == "insult" else word.capitalize()
        if slot not in ("one", "many"):
            return chance.choice(self.terms[slot])
        noun, alone = ("person", "member") if slot == "one" else ("people", "members")
        return self.fill(chance.choice([f"{{identity}} {{{noun}}}", f"{{{alone}}}"]), chance)


def load_frames() -> tuple[Frames, Frames]:
    """For training and for validation. They share no frame, name, place or technical term."""
    lists = tomllib.loads((FRAMES / "terms.toml").read_text(encoding="utf-8"))
    terms = {slot: [term.strip() for term in text.split(",")] for slot, text in lists.items()}
    parts = {slot: split_by(terms[slot], str, valid=_VALID_SHARE, test=0) for slot in _OPEN_ENDED}
    labelled = [
        (frame, path.stem)
        for path in sorted(FRAMES.glob("*.txt"))
        for frame in path.read_text(encoding="utf-8").splitlines()
    ]
    frames = split_by(labelled, lambda pair: pair[0], valid=_VALID_SHARE, test=0)
    return (
        Frames(frames.train, terms | {slot: part.train for slot, part in parts.items()}),
        Frames(frames.valid, terms | {slot: part.valid for slot, part in parts.items()}),
    )


def masked(term: str, chance: random.Random) -> str:
    """Disguise the longest word, in one of the ways that people do."""
    word = max(term.split(), key=len)
    if len(word) < len("jerk"):
        return term
    place = chance.randrange(1, len(word) - 1)
    before, letter, after = word[:place], word[place], word[place + 1 :]
    signs = (chance.choice(_SIGNS.get(c, c)) if chance.random() < 0.6 else c for c in word)
    disguises = (
        "".join(signs),
        re.sub("[aeiou]", "*", word),
        f"{before}*{after}",
        f"{before}{chance.choice('*#%_-')}{after}",
        word[0] + "*" * (len(word) - 2) + word[-1],
        before + after,
        before + letter * 2 + after,
        before + after[0] + letter + after[1:],
    )
    return term.replace(word, chance.choice(disguises))


def _retyped(sentence: str, chance: random.Random) -> str:
    """The final mark must say nothing about the label."""
    if sentence.endswith("?") or chance.random() < 0.6:
        return sentence
    return sentence[:-1] if sentence.endswith((".", "!")) else f"{sentence}."
