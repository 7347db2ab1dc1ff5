"""`python -m tests.benchmarks.install`: the size of a plain `pip install`. Target: 750 MB."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import ROOT

_TARGET = 750

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([Path(folder, "bin/pip"), "install", "--quiet", ROOT], check=True)
        size = sum(path.lstat().st_size for path in Path(folder).rglob("*")) / 1e6
    print(f"The environment takes {size:.0f} MB.")
    raise SystemExit(size > _TARGET)
