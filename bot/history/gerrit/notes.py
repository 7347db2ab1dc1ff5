"""Gerrit's notes: the JSON files that hold a change's comments. Pure."""

from datetime import UTC, datetime

from pydantic import AliasPath, BaseModel, Field, ValidationError, field_validator

from models.revise.lines import Span

_NEW_SIDE = 1
_OLD_DATE = "%b %d, %Y %I:%M:%S %p"


class _Range(BaseModel, frozen=True):
    start_line: int = Field(alias="startLine")
    end_line: int = Field(alias="endLine")
    end_character: int = Field(0, alias="endChar")


class Comment(BaseModel, frozen=True):
    uuid: str = Field(validation_alias=AliasPath("key", "uuid"))
    path: str = Field(validation_alias=AliasPath("key", "filename"))
    author: int = Field(validation_alias=AliasPath("author", "id"))
    commit: str = Field(alias="revId", pattern="^[0-9a-f]+$")
    written: datetime = Field(alias="writtenOn")
    message: str = ""
    parent: str | None = Field(None, alias="parentUuid")
    line: int = Field(0, alias="lineNbr")
    range: _Range | None = None
    side: int = _NEW_SIDE
    tag: str | None = None
    """Set on automatic comments."""

    @field_validator("written", mode="before")
    @classmethod
    def _date(cls, written: object) -> datetime:
        text = " ".join(str(written).split())
        is_iso = text[:1].isdigit()
        date = datetime.fromisoformat(text) if is_iso else datetime.strptime(text, _OLD_DATE)
        return date if date.tzinfo else date.replace(tzinfo=UTC)

    @property
    def span(self) -> Span | None:
        """None for the old side, a whole file, and what is no file, such as the commit message."""
        if self.side != _NEW_SIDE or self.line < 1 or self.path.startswith("/"):
            return None
        if self.range is None:
            return Span(self.line, self.line)
        first = max(1, self.range.start_line)
        return Span(first, max(first, self.range.end_line - (self.range.end_character == 0)))


class _Note(BaseModel):
    comments: list[Comment] = []


def comments_in(note: bytes) -> list[Comment] | None:
    """None if it is not JSON, which Gerrit's oldest notes are not."""
    try:
        return _Note.model_validate_json(note.decode(errors="replace")).comments
    except ValidationError:
        return None
