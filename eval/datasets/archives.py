"""Folders of small files, kept as one archive and read in memory."""

import hashlib
import io
import tarfile
import zlib
from collections.abc import Mapping

from models.errors import NitmendError


def unpack(archive: bytes) -> dict[str, bytes]:
    """Nothing is written to disk, so a member's name can do no harm."""
    try:
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            return {m.name: file.read() for m in tar if m.isfile() and (file := tar.extractfile(m))}
    except (tarfile.TarError, zlib.error, EOFError, OSError) as error:
        raise NitmendError("An archive is damaged. Run `bot-eval datasets fetch` again.") from error


def pack(files: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for name, content in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return archive.getvalue()


def contents_digest(files: Mapping[str, bytes]) -> str:
    """The hash of what `sha256sum` prints for the files. An archive's own bytes may vary."""
    listing = (f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    return hashlib.sha256("".join(listing).encode()).hexdigest()
