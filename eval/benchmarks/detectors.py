"""The size, start-up time and speed of the five detectors under a forest.

Usage: python -m eval.benchmarks.detectors DATA_DIR
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from eval.datasets.sentiment import load_split
from eval.sentiment.holdout import labelled
from models.tone.catalog import load_model, new_model

_COLD_START = """
import pathlib, sys, time
start = time.process_time()
from models.tone.catalog import load_model
load_model(pathlib.Path(sys.argv[1])).predict(["Thanks, this looks great"])
print(time.process_time() - start)
"""


def main(data_dir: Path) -> None:
    training = labelled(load_split(data_dir, "github", "train"))
    comments = [unit.text for unit in load_split(data_dir, "github", "all")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        new_model("sentisead-forest").fit(*training).save(folder)
        size = sum(path.stat().st_size for path in folder.rglob("*.*"))
        cold = float(subprocess.check_output([sys.executable, "-P", "-c", _COLD_START, name]))
        model = load_model(folder)
    start = time.process_time()
    model.predict(comments)
    rate = len(comments) / (time.process_time() - start)
    print(f"{size / 1e6:.1f} MB on disk")
    print(f"{cold:.2f} s of CPU to import, load and label one comment")
    print(f"{rate:,.0f} comments per second of CPU")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
