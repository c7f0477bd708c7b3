"""How long an exact question waits while 20 visitors run estimates."""

import re
import subprocess
import threading
import time
from statistics import median

import httpx
from common import ULAM, megabytes

GAMES = ["captive-queens", "klondike", "spider", "one-handed", "free-cell"]
VISITORS, SECONDS = 20, 15


def post(address: str, route: str, **body: object) -> None:
    httpx.post(address + route, json=body, timeout=120, trust_env=False).raise_for_status()


def busy_round(address: str, pid: int) -> None:
    visitors = [
        threading.Thread(
            target=post,
            args=(address, "page/odds"),
            kwargs={"game": GAMES[i % len(GAMES)], "seconds": SECONDS},
        )
        for i in range(VISITORS)
    ]
    waits, peak = [], 0.0
    with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
        for visitor in visitors:
            visitor.start()
        while any(visitor.is_alive() for visitor in visitors):
            start = time.perf_counter()
            client.post("api/odds", json={"game": "klondike", "of": "no-move"}).raise_for_status()
            waits.append(time.perf_counter() - start)
            peak = max(peak, megabytes(pid))
            time.sleep(0.1)
    print(f"exact answer: median {median(waits):.3f} s, longest {max(waits):.3f} s; ", end="")
    print(f"memory: peak {peak:.0f} MB, afterwards {megabytes(pid):.0f} MB")


if __name__ == "__main__":
    with subprocess.Popen(
        [*ULAM, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            site = re.findall(r"http\S+", server.stderr.readline())[0]
            for game in GAMES:
                post(site, "api/odds", game=game, seconds=0.1)
            for _ in range(2):
                busy_round(site, server.pid)
        finally:
            server.terminate()
