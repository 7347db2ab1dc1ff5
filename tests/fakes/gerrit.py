"""Builds a real git repository in the form in which Gerrit stores reviews."""

import json
import subprocess
from datetime import UTC, datetime, timedelta

OWNER, REVIEWER, OTHER = 1001, 1002, 1003


class Mirror:
    def __init__(self, path):
        self.path = path
        self._now = datetime(2024, 1, 2, 15, tzinfo=UTC)
        subprocess.run(["git", "init", "--quiet", "--bare", str(path)], check=True)

    def change(self, number, files, base=None):
        return Change(self, number, files, base or {})

    def tick(self):
        self._now += timedelta(minutes=1)
        return self._now

    def commit(self, ref, files, message="Change", parent=None, by=OWNER):
        """A commit that holds just these files."""
        who = f"Gerrit User {by} <{by}@server> {int(self.tick().timestamp())} +0000"
        stream = f"commit {ref}\nmark :1\ncommitter {who}\n".encode() + _data(message)
        stream += f"from {parent}\n".encode() if parent else b""
        stream += b"deleteall\n"
        for path, content in files.items():
            stream += f"M 100644 inline {path}\n".encode() + _data(content)
        command = ["git", f"--git-dir={self.path}", "fast-import", "--quiet", "--force"]
        done = subprocess.run(command, input=stream + b"get-mark :1\n", capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().strip()


def _data(content):
    raw = content if isinstance(content, bytes) else content.encode()
    return b"data %d\n%s\n" % (len(raw), raw)


class Change:
    def __init__(self, mirror, number, files, base):
        self._mirror, self._ref = mirror, f"refs/changes/{number % 100:02}/{number}"
        self._base = mirror.commit("refs/heads/main", base)
        self._meta, self._comments = None, []
        self.patch_sets, self.other_notes = [], {}
        self.push(files)

    def push(self, files):
        number = len(self.patch_sets) + 1
        self.patch_sets.append(
            self._mirror.commit(f"{self._ref}/{number}", files, parent=self._base)
        )
        self.record(f"Commit: {self.patch_sets[-1]}" + ("\nStatus: new" if number == 1 else ""))

    def comment(self, path, line, message, by=REVIEWER, **fields):
        comment = {
            "key": {"uuid": f"{self._ref[-2:]}_{len(self._comments)}", "filename": path},
            "lineNbr": line,
            "author": {"id": by},
            "writtenOn": f"{self._mirror.tick():%Y-%m-%dT%H:%M:%SZ}",
            "side": 1,
            "message": message,
            "revId": self.patch_sets[-1],
        } | fields
        self._comments.append(comment)
        return comment

    def reply(self, to, message, by=OWNER, **fields):
        place = to["key"]["filename"], to["lineNbr"]
        return self.comment(*place, message, by, parentUuid=to["key"]["uuid"], **fields)

    def merge(self):
        self.record("Status: merged", by=OTHER)

    def record(self, trailers, by=OWNER, words="Update"):
        notes = {
            f"{commit[:2]}/{commit[2:]}": json.dumps({"comments": on_it})
            for commit in self.patch_sets
            if (on_it := [each for each in self._comments if each["revId"] == commit])
        }
        message = f"{words}\n\nPatch-set: {len(self.patch_sets)}\n{trailers}\n"
        files = notes | self.other_notes
        self._meta = self._mirror.commit(f"{self._ref}/meta", files, message, self._meta, by)
