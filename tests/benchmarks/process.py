"""Timing a whole process, from its start to its exit."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.1f} s of CPU), {self.megabytes:.0f} MB"


def cost_of(*command, **variables):
    # An installed copy keeps its bytecode. Without it, each run would compile every library.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | variables
    started = time.perf_counter()
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(
        time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6
    )


def median_cost(runs):
    costs = sorted(runs, key=lambda cost: cost.seconds)
    return costs[len(costs) // 2]
