"""What a pull request on the GitHub fake remembers: where comments began, and its merge."""

from datetime import UTC, datetime

from tests.fakes.github_pull import timestamp


class Merging:
    merged_at = None

    def merge(self, at=None):
        self.state = "closed"
        self.merged_at = self.updated = at or datetime.now(UTC)

    def comment_on(self, path, line, body, *, start=None, **fields):
        original = {"original_line": line, "original_start_line": start} if line else {}
        return super().comment_on(path, line, body, start=start, **original | fields)

    def as_json(self):
        return super().as_json() | {"merged_at": self.merged_at and timestamp(self.merged_at)}
