"""Times whole processes, as ../shared/bench/README.md prescribes, and builds the archives to time them on."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SHARED = Path(__file__).resolve().parents[2] / "shared"
FASTSUM = [sys.executable, "-m", "fastsum"]


class Cost(NamedTuple):
    seconds: float
    mebibytes: int
    processor_seconds: float


def once(command: list, stdin: Path | None = None, **environment: str) -> Cost:
    """With `stdin`, that file arrives through a pipe."""
    start = time.perf_counter()
    feeder = subprocess.Popen(["cat", stdin], stdout=subprocess.PIPE) if stdin else None
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, stdin=feeder and feeder.stdout, env=os.environ | environment, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss >> 10, usage.ru_utime + usage.ru_stime)


def alternating(commands: list[list], runs: int) -> list[Cost]:
    """Median time and peak memory of each. The first round only warms caches."""
    rounds = [[once(command) for command in commands] for _ in range(runs + 1)][1:]
    return [
        Cost(statistics.median(seconds), max(mebibytes), statistics.median(processor))
        for seconds, mebibytes, processor in (zip(*costs, strict=True) for costs in zip(*rounds, strict=True))
    ]


def seconds_with_the_gil(command: list) -> float:
    """As sampled by py-spy, which sees which thread holds it. Other load on the machine inflates this."""
    rate = 250
    with tempfile.NamedTemporaryFile("r") as stacks:
        options = ["--gil", "--nonblocking", "--rate", str(rate), "--format", "raw", "--output", stacks.name]
        spy = Path(sys.executable).with_name("py-spy")
        # Its status is not checked: py-spy sometimes fails to wait for a child that has ended well.
        subprocess.run([spy, "record", *options, "--", *command], capture_output=True)
        samples = sum(int(line.rpartition(" ")[2]) for line in stacks)
    return samples / rate if samples else sys.exit("py-spy took no samples: it needs the right to trace a child")


def shared_script(name: str, *arguments: object) -> list:
    return [sys.executable, SHARED / "bench" / name, *arguments]


def archive(path: Path, *options: str) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(shared_script("make_archive.py", path, *options), check=True)
    return path


def shaped(folder: Path, shape: str) -> Path:
    """One of the archives of shapes.py."""
    if not (path := folder / f"{shape}.csv").exists():
        archive(folder / "season.parquet")
        subprocess.run([sys.executable, Path(__file__).with_name("shapes.py"), shape, path], check=True)
    return path


def derived(path: Path, code: str) -> Path:
    """Built by another process: a child's peak memory would count this one's at the fork."""
    if not path.exists():
        prelude = "import sys, numpy as np, pyarrow as pa, pyarrow.csv as csv, pyarrow.parquet as pq; out = sys.argv[1]"
        subprocess.run([sys.executable, "-c", f"{prelude}\n{code}", path], cwd=path.parent, check=True)
    return path
