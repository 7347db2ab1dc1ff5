"""The author's files. Paths come from a pull request, so none is trusted."""

import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from bot.forges.protocol import MAX_FILE_BYTES
from models.errors import NitmendError

# What Windows and macOS take for `.git`: trailing dots, a short name, invisible characters.
_GIT = re.compile(r"(?:\.git|git~\d+)[. ]*(?::.*)?", re.IGNORECASE)
_INVISIBLE = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")


class Unusable(Exception):
    """A file that no suggestion may change. The message says why."""


def check_path(path: str) -> None:
    parts = re.split(r"[/\\]", path)
    if "\0" in path or re.match(r"[A-Za-z]:", path) or {"", ".", ".."} & set(parts):
        raise Unusable(f"{path} is not a path inside the checkout")
    if any(_GIT.fullmatch(_INVISIBLE.sub("", part)) for part in parts):
        raise Unusable(f"{path} is inside .git")


@dataclass(frozen=True)
class Checkout:
    root: Path

    @classmethod
    def around(cls, folder: Path, paths: Iterable[str]) -> "Checkout":
        """The work tree that holds the folder, unless only the folder itself has such files."""
        here = cls(folder.resolve())
        above = (each for each in (here.root, *here.root.parents) if os.path.lexists(each / ".git"))
        top, paths = cls(next(above, here.root)), list(paths)
        return here if any(map(here._has, paths)) and not any(map(top._has, paths)) else top

    def read(self, path: str) -> str:
        file = self._file(path)
        try:
            if file.stat().st_size > 2 * MAX_FILE_BYTES:
                raise Unusable(f"your {path} is over {2 * MAX_FILE_BYTES // 10**6} MB")
            return file.read_bytes().decode()
        except UnicodeDecodeError:
            raise Unusable(f"your {path} is not UTF-8 text") from None
        except OSError as error:
            raise Unusable(f"{path} cannot be read ({error.strerror})") from None

    def write(self, texts: Mapping[str, str], expected: Mapping[str, str]) -> None:
        """Every text is on disk before the first file is replaced, so a full disk changes none."""
        staged: dict[Path, Path] = {}
        try:
            for path, text in texts.items():
                if self.read(path) != expected[path]:
                    raise Unusable(f"{path} was changed meanwhile")
                file = self._file(path)
                handle, name = tempfile.mkstemp(dir=file.parent, prefix=".nitmend-")
                staged[Path(name)] = file
                with os.fdopen(handle, "wb") as stream:
                    stream.write(text.encode())
                shutil.copymode(file, name)
        except (OSError, Unusable) as error:
            for temporary in staged:
                temporary.unlink()
            raise NitmendError(f"Nothing was applied: {error}. Mend that, and run again.") from None
        self._replace(staged)

    def _replace(self, staged: Mapping[Path, Path]) -> None:
        try:
            for temporary, file in staged.items():
                temporary.replace(file)
        except OSError as error:
            raise NitmendError(f"{error}. Mend that, and run again to apply the rest.") from None
        finally:
            for temporary in staged:
                temporary.unlink(missing_ok=True)

    def _has(self, path: str) -> bool:
        try:
            return bool(self._file(path))
        except Unusable:
            return False

    def _file(self, path: str) -> Path:
        check_path(path)
        file = self.root / path
        try:
            # Any link on the way, a Windows junction too, makes the real path another.
            if file.resolve() != file or file.is_symlink():
                raise Unusable(f"{path} is a link, or lies behind one")
            mode = file.stat().st_mode
        except (OSError, RuntimeError):
            raise Unusable(f"{path} is not in this checkout") from None
        if not stat.S_ISREG(mode):
            raise Unusable(f"{path} is not a regular file here")
        return file
