"""The fields that a command wants, and a record that holds them."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from models.errors import NitmendError

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_PLAIN_NUMBER = re.compile(r"[+-]?[0-9]{1,18}([.,]0{1,2})?")
_EXPONENT_NUMBER = re.compile(r"[+-]?[0-9]([.,][0-9]{1,20})?[eE]\+?0?[0-9]")


class TableError(NitmendError):
    """A file cannot be read as it stands."""


def fold(name: object) -> str:
    """`Start Line`, `start_line` and `startLine` are one name."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(name)).casefold())


def quoted(value: object) -> str:
    """A value for a message: short, on one line, and with no control characters."""
    shown = repr(value)
    return shown if len(shown) <= 40 else shown[:39] + "…"


@dataclass(frozen=True)
class Field:
    name: str
    aliases: tuple[str, ...] = ()
    """Names as good as `name`, so a file with two of them is ambiguous."""
    required: bool = True
    """The file must have the field. Its value may still be blank."""
    fallbacks: tuple[str, ...] = ()
    """Names that count only where the others are absent."""

    def positions(self, folded_names: Sequence[str]) -> list[int]:
        for rank in ((self.name, *self.aliases), self.fallbacks):
            wanted = {fold(name) for name in rank}
            if found := [index for index, name in enumerate(folded_names) if name in wanted]:
                return found
        return []

    def __str__(self) -> str:
        return " or ".join(f"`{name}`" for name in (self.name, *self.aliases))


TEXT = Field(
    "text", ("body", "comment"), fallbacks=("sentence", "message", "comment_body", "comment_text")
)
LABEL = Field("label", ("sentiment",), fallbacks=("polarity", "oracle", "class"))


def missing_fields(names: Sequence[object], fields: Sequence[Field]) -> list[Field]:
    folded = [fold(name) for name in names]
    return [field for field in fields if field.required and not field.positions(folded)]


def find_columns(names: Sequence[object], fields: Sequence[Field], place: str) -> dict[str, int]:
    """Where each field is among a header's names."""
    folded = [fold(name) for name in names]
    columns = {}
    for field in fields:
        positions = field.positions(folded)
        if len(positions) > 1:
            rivals = " and ".join(quoted(names[index]) for index in positions[:3])
            raise TableError(
                f"{place}: {rivals} could each be the {field.name}. Rename all but one of them."
            )
        if positions:
            columns[field.name] = positions[0]
        elif field.required:
            raise TableError(f"{place}: there is no {field} field. {found_names(names)}")
    return columns


def found_names(names: Sequence[object]) -> str:
    shown = ", ".join(quoted(name) for name in names[:12] if not is_blank(name))
    return f"Add or rename one. Found: {shown or 'nothing'}."


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


@dataclass(frozen=True)
class Record:
    place: str
    """The file and the line, for messages."""
    line: int
    values: Mapping[str, object]

    def error(self, problem: str) -> TableError:
        return TableError(f"{self.place}: {problem}")

    def get(self, name: str) -> object:
        """The value as the file typed it, or None if it is absent or blank."""
        value = self.values.get(name)
        is_nan = isinstance(value, float) and math.isnan(value)  # An empty cell, to pandas.
        return None if is_blank(value) or is_nan else value

    def text(self, name: str) -> str:
        value = self.values.get(name)
        if isinstance(value, str):
            # JSON can spell half an emoji, which no tokenizer or terminal accepts.
            return _LONE_SURROGATE.sub("\ufffd", value)
        if isinstance(value, list | dict):
            raise self.error(f"`{name}` must be text, not {quoted(value)}.")
        return "" if self.get(name) is None else str(value)

    def integer(self, name: str) -> int:
        number = whole_number(self.get(name))
        if number is None:
            raise self.error(f"`{name}` must be a whole number, not {quoted(self.text(name))}.")
        return number


def whole_number(value: object) -> int | None:
    """Spreadsheets write 1 as `1.0`, `1,00`, `+1` or `1E+00`. `1,000` could be 1 or 1000."""
    text = unicodedata.normalize("NFKC", str(value)).strip().replace("−", "-")
    if not (_PLAIN_NUMBER.fullmatch(text) or _EXPONENT_NUMBER.fullmatch(text)):
        return None
    number = Decimal(text.replace(",", "."))
    return int(number) if number == int(number) else None
