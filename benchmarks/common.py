"""What the benchmarks share."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import psutil

ULAM = [str(Path(sys.executable).with_name("ulam"))]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*titles: str) -> None:
    print()
    row(*titles)
    print("|" + "---|" * len(titles))


def records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def measured(arguments: Iterable[object]) -> tuple[str, float, float]:
    """A command's output, its seconds from start to end, and its peak memory in MB."""
    start = time.perf_counter()
    with subprocess.Popen([*map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        peak = os.wait4(process.pid, 0)[2].ru_maxrss * 1024 / 1e6
    return output, time.perf_counter() - start, peak


def megabytes(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 1e6
