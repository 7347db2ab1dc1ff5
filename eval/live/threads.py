"""Every live thread, as the bot would have met it, and what came of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from platformdirs import user_cache_path

from bot.history.gerrit.git import Repository
from bot.history.gerrit.patch_sets import OtherFiles, PatchSets
from eval.live.mining import Row, cached_rows
from eval.live.projects import LAST_DATE, PROJECTS, mirror_of, organisation_of
from models.revise.adoption import Fate, fate
from models.revise.request import Precedent, Request


@dataclass(frozen=True, eq=False)
class LiveThread:
    """`row` is in memory. The files are read from the mirror each time they are asked for."""

    project: str
    row: Row
    """Its `replies` are labels, and never input."""
    earlier: Sequence[Row]
    """The threads that the same reviewer opened on this change before."""
    files: PatchSets

    @property
    def organisation(self) -> str:
        return organisation_of(self.project)

    @property
    def key(self) -> tuple[str, int, str]:
        return self.project, self.row.change, self.row.uuid

    @property
    def is_test(self) -> bool:
        return self.row.change % 10 == 0

    @property
    def holds_suggestion(self) -> bool:
        """The reviewer wrote one, so the thread counts in no figure."""
        return "```suggestion" in self.row.comment

    @property
    def source(self) -> str:
        return self.files.text(self.row.commit, self.row.path) or ""

    @property
    def later(self) -> str:
        """The file that adoption is judged against."""
        return self.files.text(self.row.later_commit, self.row.path) or ""

    @property
    def request(self) -> Request:
        row = self.row
        return Request(
            row.path,
            self.source,
            row.start_line,
            row.end_line,
            row.comment,
            files=OtherFiles(self.files, row.commit, row.path),
            precedents=tuple(
                Precedent(each.path, each.start_line, each.comment, each.commented)
                for each in self.earlier
            ),
            changed=self.files.changed_lines(row.commit, row.path),
        )

    def fate(self, revised: str) -> Fate:
        return fate(self.source, revised, self.later)


def load(
    projects: Iterable[str] = PROJECTS,
    cache_dir: Path | None = None,
    mirrors: Path | None = None,
    until: datetime = LAST_DATE,
) -> list[LiveThread]:
    """Mines what the cache lacks. The mirrors are in the cache's `mirrors`, unless given."""
    cache_dir = cache_dir or user_cache_path("nitmend")
    threads = []
    for project in projects:
        repository = Repository(mirror_of(project, mirrors or cache_dir / "mirrors"))
        files = PatchSets(repository)
        opened: dict[tuple[int, int], tuple[Row, ...]] = {}
        for row in cached_rows(project, repository, cache_dir / "live", until):
            earlier = opened.get((row.change, row.reviewer), ())
            threads.append(LiveThread(project, row, earlier, files))
            opened[row.change, row.reviewer] = (*earlier, row)
    return threads
