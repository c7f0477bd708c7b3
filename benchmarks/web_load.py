"""The server under load: how long a move waits, and whether memory levels off."""

import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from statistics import median
from threading import Thread

import httpx
import psutil
from common import ULAM

GAMES = ["captive-queens", "klondike", "spider", "one-handed", "free-cell"]
VISITORS, REQUESTS, PATIENCE = 4, 2000, 0.15
QUICK = [
    ("page/table", {"game": "klondike", "number": "7", "steps": ["S"] * 12}),
    ("page/rules", {"game": "pyramid"}),
    ("page/solution", {"game": "free-cell", "number": "3"}),
    ("api/solve", {"game": "klondike", "number": 4}),
    ("api/deal", {"game": "canfield", "number": 9}),
    ("api/odds", {"game": "klondike", "of": "no-move"}),
    ("api/odds", {"game": "captive-queens", "deals": 10_000}),
    ("api/odds", {"game": "one-handed", "deals": 1000}),
    ("api/odds", {"game": "no such game"}),
]
ABANDONED = [
    ("api/solve", {"game": "forty-thieves", "number": 1}),
    ("api/deal", {"game": "free-cell", "where": "loss"}),
    ("api/odds", {"game": "spider", "seconds": 60}),
    ("page/advice", {"game": "klondike", "number": "2"}),
]


def family(pid: int) -> list[psutil.Process]:
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]


def megabytes(pid: int) -> float:
    with suppress(psutil.NoSuchProcess):  # A worker has just retired.
        return sum(each.memory_info().rss for each in family(pid)) / 1e6
    return megabytes(pid)


def cpu_seconds(pid: int) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in family(pid))


def waits(client: httpx.Client, estimates: int) -> None:
    with ExitStack() as visitors:
        for index in range(estimates):
            body = {"game": GAMES[index % len(GAMES)], "seconds": 60}
            visitors.enter_context(client.stream("POST", "page/odds", json=body))
        for title, (route, body) in (("a move", QUICK[0]), ("an exact answer", QUICK[5])):
            took = [client.post(route, json=body).elapsed.total_seconds() for _ in range(50)]
            print(f"With {estimates} running, {title} takes {1000 * median(took):.0f} ms", end="")
            print(f" at the median, and {1000 * max(took):.0f} ms at most.")


def mixed_requests(client: httpx.Client, pid: int) -> None:
    def ask(number: int) -> float:
        leaves = number % 10 == 0
        route, body = random.Random(number).choice(ABANDONED if leaves else QUICK)
        with suppress(httpx.ReadTimeout):
            reply = client.post(route, json=body, timeout=PATIENCE if leaves else 99)
            assert not reply.is_server_error, (route, body, reply.text)
        return megabytes(pid)

    with ThreadPoolExecutor(VISITORS) as pool:
        sizes = list(pool.map(ask, range(REQUESTS)))
    peaks = [f"{max(sizes[at : at + 400]):.0f}" for at in range(0, REQUESTS, 400)]
    print(f"Peak MB in each 400 requests: {', '.join(peaks)}.")
    time.sleep(5)
    before = cpu_seconds(pid)
    time.sleep(2)
    print(
        f"Afterwards: {megabytes(pid):.0f} MB, and {cpu_seconds(pid) - before:.2f} s of CPU in 2 s."
    )


if __name__ == "__main__":
    command = [*ULAM, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            site = re.findall(r"http\S+", server.stderr.readline())[0]
            Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
            with httpx.Client(base_url=site, timeout=300, trust_env=False) as opened:
                for game in GAMES:
                    opened.post("api/odds", json={"game": game, "seconds": 0.1})
                for route, body in QUICK + ABANDONED[-1:]:
                    opened.post(route, json=body)
                waits(opened, 1)
                waits(opened, 20)
                mixed_requests(opened, server.pid)
        finally:
            server.terminate()
