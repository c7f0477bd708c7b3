"""What the benchmarks share."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import psutil

ULAM = [str(Path(sys.executable).with_name("ulam"))]

# A child starts with its parent's peak of memory, so a small process does the watching.
_WATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, end="")
"""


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
    with tempfile.TemporaryFile("w+") as printed:  # A pipe's reader would take a core.
        command = [sys.executable, "-c", _WATCH, *map(str, arguments)]
        subprocess.run(command, stdout=printed, check=True)
        printed.seek(0)
        output, seconds, kilobytes = printed.read().rsplit("\n", 2)
    return output, float(seconds), int(kilobytes) * 1024 / 1e6


def megabytes(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 1e6
