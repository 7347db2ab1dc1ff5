"""The fields of a language's data file. docs/languages.md has a worked example."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict

Words = Annotated[frozenset[str], BeforeValidator(str.split)]
"""Written as one string, with white space between the words."""


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Quote(Table):
    """One kind of string literal."""

    open: str
    close: str = ""
    """Where it differs from `open`."""
    escape: Literal["backslash", "double", "none"] = "backslash"
    """How the closing quote is written inside: after a backslash, twice, or not at all."""
    multiline: bool = False
    before: str = ""
    """A look-behind that must hold at the opening quote."""
    documents: bool = False
    """First on its line, it is a comment: a Python docstring."""
    holes: str = ""
    """A pattern for the code that such a string holds, as its group 1."""

    @property
    def closer(self) -> str:
        return self.close or self.open


class Zones(Table):
    """Patterns for the text that the comment markers and the quotes cannot describe."""

    comment: tuple[str, ...] = ()
    string: tuple[str, ...] = ()
    prose: tuple[str, ...] = ()
    code: tuple[str, ...] = ()


class Language(Table):
    name: str
    extensions: tuple[str, ...] = ()
    file_names: tuple[str, ...] = ()
    """Lower-case shell patterns, tried before the extensions."""
    prose: bool = False
    """Text is prose unless it is marked as code."""
    grammar: str = ""
    """The `module:function` that gives its tree-sitter grammar."""
    line_comments: tuple[str, ...] = ()
    comment_before: str = ""
    """A look-behind that must hold at a line comment's marker."""
    block_comments: tuple[tuple[str, str], ...] = ()
    quotes: tuple[Quote, ...] = ()
    zones: Zones = Zones()
    keywords: Words = frozenset()

    def __hash__(self) -> int:
        return hash(self.name)

    def __eq__(self, other: object) -> bool:
        return self is other
