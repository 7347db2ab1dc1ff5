"""A local git repository, read through the `git` command."""

import os
import subprocess
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from models.errors import NitmendError

_TREE_MODE = b"40000"


@dataclass(frozen=True)
class Stored:
    id: str
    content: bytes


class Repository:
    """Safe to share between threads, and to inherit in a forked process."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._git_dir = path / ".git" if (path / ".git").exists() else path
        self._lock = threading.Lock()
        self._readers: dict[int, subprocess.Popen[bytes]] = {}

    def run(self, *arguments: str, given: str = "") -> str:
        process = self._start(*arguments, errors=subprocess.PIPE)
        output, errors = process.communicate(given.encode())
        if process.returncode:
            said = errors.decode(errors="replace").strip().partition("\n")[0]
            raise NitmendError(f"git cannot read {self.path}: {said}")
        return output.decode(errors="replace")

    def read(self, name: str) -> Stored | None:
        """An object, by any name that git knows, such as `COMMIT:PATH`. None if it is missing."""
        if "\n" in name:
            return None
        with self._lock:
            if os.getpid() not in self._readers:
                self._readers[os.getpid()] = self._start("cat-file", "--batch")
            reader = self._readers[os.getpid()]
            assert reader.stdin is not None
            assert reader.stdout is not None
            reader.stdin.write(name.encode(errors="replace") + b"\n")
            reader.stdin.flush()
            header = reader.stdout.readline().split()
            if not header:
                raise NitmendError(f"git stopped while reading {name} in {self.path}.")
            if not header[-1].isdigit():
                return None
            return Stored(header[0].decode(), reader.stdout.read(int(header[-1]) + 1)[:-1])

    def files_under(self, tree: str) -> Iterator[bytes]:
        """The content of every file in a tree and its subtrees."""
        stored = self.read(tree)
        rest, id_bytes = (stored.content, len(stored.id) // 2) if stored else (b"", 0)
        while rest:
            entry, _, rest = rest.partition(b"\0")
            name, rest = rest[:id_bytes].hex(), rest[id_bytes:]
            if entry.startswith(_TREE_MODE):
                yield from self.files_under(name)
            elif file := self.read(name):
                yield file.content

    def close(self) -> None:
        with self._lock:
            if reader := self._readers.pop(os.getpid(), None):
                reader.communicate()

    def _start(self, *arguments: str, errors: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
        command = ["git", f"--git-dir={self._git_dir}", "--literal-pathspecs", *arguments]
        try:
            pipe = subprocess.PIPE
            return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors)
        except FileNotFoundError as error:
            raise NitmendError("Reading a Gerrit mirror needs git. Install it.") from error
