"""How runs scale on Dask, and what a batch costs the scheduler and the client."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack

from common import heading, megabytes, row
from distributed import Client

import ulam
from ulam.running.cluster import Cluster

ADDRESS = "tcp://127.0.0.1:8799"


def start(stack: ExitStack, *arguments: str) -> int:
    command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
    process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
    stack.callback(process.terminate)
    return process.pid


def rate(deals: float) -> float:
    answer = ulam.odds("captive-queens", deals=deals, cluster=ADDRESS)
    return answer.deals / answer.seconds


def cost_of_a_batch(client: Client) -> tuple[float, float]:
    """Processor seconds of the scheduler and the client. Tiny batches make theirs dominate."""

    def used() -> tuple[float, float, int]:
        tasks = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
        return client.run_on_scheduler(time.process_time), time.process_time(), tasks

    usual, Cluster.batch_seconds = Cluster.batch_seconds, 0.002
    before = used()
    ulam.odds("captive-queens", seconds=8, cluster=ADDRESS)
    scheduler, own, tasks = (after - start for after, start in zip(used(), before, strict=True))
    Cluster.batch_seconds = usual
    return scheduler / tasks, own / tasks


def main() -> None:
    with ExitStack() as stack:
        scheduler = start(
            stack, "scheduler", "--port", "8799", "--dashboard-address", "127.0.0.1:0"
        )
        client, rates = stack.enter_context(Client(ADDRESS)), []
        heading("Workers", "Deals", "Deals a second", "Scheduler, MB", "Client, MB")
        for workers, deals in ((1, 1e8), (2, 1e8), (2, 1e9)):
            if workers > len(client.nthreads()):
                start(stack, "worker", ADDRESS, "--nthreads", "1", "--no-nanny")
                client.wait_for_workers(workers)
            rates.append(rate(deals))
            sizes = [f"{megabytes(pid):.0f}" for pid in (scheduler, os.getpid())]
            row(workers, f"{deals:,.0f}", f"{rates[-1]:,.0f}", *sizes)
        print(f"\nTwo workers reach {rates[1] / rates[0] / 2:.0%} of twice one.")
        costs = (1000 * each for each in cost_of_a_batch(client))
        print("A batch costs the scheduler {:.2f} ms and the client {:.2f} ms.".format(*costs))


if __name__ == "__main__":
    main()
