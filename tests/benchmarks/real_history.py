"""Run `nitmend learn` on the reference data's real pull requests, through the GitHub fake."""

import os
import subprocess
import sys

from tests.bot.history.real_pulls import load_real_pulls
from tests.fakes.github import FakeGitHub
from tests.support import NITMEND, SHARED

if __name__ == "__main__":
    with FakeGitHub() as github:
        load_real_pulls(github, SHARED)
        environment = os.environ | {"GITHUB_API_URL": github.api_url, "GITHUB_TOKEN": github.token}
        command = [NITMEND, "learn", github.repository, *sys.argv[1:]]
        subprocess.run(command, env=environment, check=True)
        print(f"Requests: {len(github.requests)}")
