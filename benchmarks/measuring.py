"""Times whole processes, as ../shared/bench/README.md prescribes, and builds the archives to time them on."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from recordings import SHARED

FASTSUM = [sys.executable, "-m", "fastsum"]


class Cost(NamedTuple):
    seconds: float
    mebibytes: int


def once(command: list, stdin: Path | None = None, **environment: str) -> Cost:
    """With `stdin`, that file arrives through a pipe."""
    start = time.perf_counter()
    feeder = subprocess.Popen(["cat", stdin], stdout=subprocess.PIPE) if stdin else None
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, stdin=feeder and feeder.stdout, env=os.environ | environment, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss >> 10)


def alternating(commands: list[list], runs: int) -> list[Cost]:
    """Median time and peak memory of each. The first round only warms caches."""
    rounds = [[once(command) for command in commands] for _ in range(runs + 1)][1:]
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.mebibytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def shared_script(name: str, *arguments: object) -> list:
    return [sys.executable, SHARED / "bench" / name, *arguments]


def archive(path: Path, *options: str) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(shared_script("make_archive.py", path, *options), check=True)
    return path


def derived(path: Path, code: str) -> Path:
    """Built by another process: a child's peak memory would count this one's at the fork."""
    if not path.exists():
        prelude = "import sys, numpy as np, pyarrow as pa, pyarrow.csv as csv, pyarrow.parquet as pq; out = sys.argv[1]"
        subprocess.run([sys.executable, "-c", f"{prelude}\n{code}", path], cwd=path.parent, check=True)
    return path
