"""The pull request's files as text, each fetched once."""

from bot.forges.facts import Anchor
from bot.forges.protocol import FileSource
from models.revise.lines import split_lines


class Files:
    def __init__(self, forge: FileSource) -> None:
        self._forge = forge
        self._texts: dict[tuple[str, str], str | None] = {}

    def text(self, path: str, commit: str) -> str | None:
        """None unless it is UTF-8 text: a suggestion in any other file would damage it."""
        if (path, commit) not in self._texts:
            content = self._forge.file(path, commit)
            try:
                text = None if content is None or b"\0" in content else content.decode()
            except UnicodeDecodeError:
                text = None
            self._texts[path, commit] = text
        return self._texts[path, commit]

    def holds(self, anchor: Anchor, commit: str) -> bool:
        """Whether the commented lines stand, unchanged and unmoved, in that commit."""
        then, now = self.text(anchor.path, anchor.commit), self.text(anchor.path, commit)
        if anchor.span is None or then is None or now is None:
            return False
        lines = anchor.span.of(split_lines(now))
        return len(lines) == len(anchor.span) and lines == anchor.span.of(split_lines(then))
