"""Strings that are put together from pieces, written again as one with holes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from models.revise.literal.idioms.patterns import OPERAND, STRING, arguments_in

NAMES = r"interpolat\w+"
CONCATENATION = (
    rf"(?<![\w*/%+-])(?<![*/%+-] )(?:{OPERAND} ?\+ ?){{1,12}}{OPERAND}(?! ?[*/%+.(\[-])(?!\s*\+)"
)
_BRACED = re.compile(r"\{\{|\}\}|\{(?P<key>\w{0,40})(?P<format>[!:,][^{}]{0,20})?\}|[{}]")
_PERCENT = re.compile(r"%(?P<format>\.\d{1,2}f|.?)")
_PERCENT_FORMATS = {"s": "", "d": "", "r": "!r"}


@dataclass(frozen=True)
class Hole:
    code: str
    format: str = ""


Pieces = Sequence[str | Hole]


@dataclass(frozen=True)
class Template:
    """How a language writes such a string."""

    opening: str
    hole: str
    """What comes before a hole's `{`."""

    def of(self, pieces: Pieces | None, quote: str = '"') -> str | None:
        holes = [piece for piece in pieces or () if isinstance(piece, Hole)]
        texts = "".join(piece for piece in pieces or () if isinstance(piece, str))
        clashes = re.search(rf"(?<!\\){quote}", texts) or (self.hole and f"{self.hole}{{" in texts)
        if not pieces or not holes or clashes or any(quote in hole.code for hole in holes):
            return None
        return f"{self.opening}{quote}{''.join(map(self._written, pieces))}{quote}"

    def _written(self, piece: str | Hole) -> str:
        if isinstance(piece, Hole):
            return f"{self.hole}{{{piece.code}{piece.format}}}"
        return piece if self.hole else re.sub(r"[{}]", r"\g<0>\g<0>", piece)


def from_concatenation(code: str) -> Pieces | None:
    operands = re.findall(OPERAND, code)
    pieces = [each[1:-1] if re.fullmatch(STRING, each) else Hole(each) for each in operands]
    # Before the first string, `+` may be adding numbers.
    return pieces if any(isinstance(piece, str) for piece in pieces[:2]) else None


def from_braces(string: str, arguments: str) -> Pieces | None:
    """As in Python's `format`, Rust's and C#'s."""
    values = {}
    for position, argument in enumerate(arguments_in(arguments)):
        named = re.fullmatch(r"(\w+) ?=(?!=) ?(.+)", argument)
        values[named[1] if named else str(position)] = named[2] if named else argument
    pieces: list[str | Hole] = []
    text, end, unnamed, unused = string[1:-1], 0, 0, set(values)
    for found in _BRACED.finditer(text):
        pieces.append(text[end : found.start()])
        end, key = found.end(), found["key"] or str(unnamed)
        if found[0] in ("{{", "}}"):
            pieces.append(found[0][0])
        elif found["key"] is None or not _fits_a_hole(values.get(key, "")):
            return None
        else:
            pieces.append(Hole(values[key], found["format"] or ""))
            unnamed += not found["key"]
            unused.discard(key)
    return None if unused else [*pieces, text[end:]]


def from_percents(string: str, arguments: str) -> Pieces | None:
    values = arguments_in(arguments)
    first, *rest = _PERCENT.split(string[1:-1])
    pieces: list[str | Hole] = [first]
    for kind, text in zip(rest[::2], rest[1::2], strict=True):
        written = f":{kind}" if kind.startswith(".") and kind != "." else _PERCENT_FORMATS.get(kind)
        if kind == "%":
            pieces += ["%", text]
        elif written is None or not values or not _fits_a_hole(values[0]):
            return None
        else:
            pieces += [Hole(values.pop(0), written), text]
    return None if values else pieces


def _fits_a_hole(code: str) -> bool:
    return bool(code) and not re.search(r"^\*|[{}\\#?]|(?<!:):(?!:)", code)
