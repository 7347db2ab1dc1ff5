"""Fetching a dataset's files, pinned by commit and by hash."""

import hashlib
from pathlib import Path
from urllib.parse import quote

import requests
from requests.adapters import HTTPAdapter, Retry

from eval.datasets.archives import contents_digest, pack, unpack
from eval.datasets.catalog import File
from eval.runs.files import write_whole
from models.errors import NitmendError

GITHUB = "https://github.com"
_RETRY = Retry(total=3, backoff_factor=0.3, status_forcelist=(429, 500, 502, 503, 504))
_TIMEOUT_SECONDS = 60


def fetch(file: File, data_dir: Path, host: str = GITHUB) -> bool:
    """Returns whether it had to download. A file is written only once its hash is right."""
    if file.state(data_dir) == "verified":
        return False
    repository = f"{host.rstrip('/')}/{file.repository}"
    if file.is_folder:
        members = unpack(_get(f"{repository}/archive/{file.commit}.tar.gz", file))
        # GitHub puts everything under one folder, named after the repository and the commit.
        inside = {name.partition("/")[2]: content for name, content in members.items()}
        wanted = {name: content for name, content in inside.items() if name.startswith(file.path)}
        content, found = pack(wanted), contents_digest(wanted)
    else:
        content = _get(f"{repository}/raw/{file.commit}/{quote(file.path)}", file)
        found = hashlib.sha256(content).hexdigest()
    if found != file.sha256:
        raise NitmendError(
            f"The download of {file.name} has the wrong SHA-256, so it was not kept. "
            "Try again, and check whether a proxy changes it."
        )
    write_whole(data_dir / file.name, content)
    return True


def _get(url: str, file: File) -> bytes:
    with requests.Session() as session:
        session.mount(url, HTTPAdapter(max_retries=_RETRY))
        try:
            response = session.get(url, timeout=_TIMEOUT_SECONDS)
            response.raise_for_status()
        except requests.RequestException as error:
            answered = error.response is not None and f"HTTP {error.response.status_code}"
            raise NitmendError(
                f"Cannot download {file.name} from {file.repository}: "
                f"{answered or type(error).__name__}. Try again, or give --data-dir a copy."
            ) from error
    return response.content
