"""Workers on a Dask cluster."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from ulam.errors import UlamError, clip

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 60


class Cluster:
    batch_seconds = 0.5  # Long enough that the scheduler's cost for a batch is small beside it.
    stop: threading.Event | None = None

    def __init__(self, address: str, local_workers: int) -> None:
        try:
            from distributed import Client, LocalCluster
        except ImportError:
            raise UlamError(
                "--cluster needs the extra named cluster. In ulam's folder, run: "
                'pip install ".[cluster]"'
            ) from None
        self._resources, self._counted, self._workers = contextlib.ExitStack(), 0.0, 1
        try:
            target = address
            if address.strip().lower() == "local":
                target = self._resources.enter_context(
                    LocalCluster(
                        n_workers=local_workers,
                        threads_per_worker=1,
                        host="127.0.0.1",
                        dashboard_address=None,
                        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                        silence_logs=logging.CRITICAL,
                    )
                )
            self._client = Client(target, timeout=CONNECT_SECONDS, set_as_default=False)
            self._resources.callback(self._client.close)
            if not self._client.nthreads():
                logging.getLogger("ulam").warning("Waiting for a worker to join the scheduler.")
                self._client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
        except (OSError, ValueError) as error:
            self.close()
            raise UlamError(f"no Dask scheduler with workers at {clip(address)}: {error}") from None

    @property
    def workers(self) -> int:
        """Counted again now and then, as workers come and go."""
        if time.monotonic() > self._counted + 2:
            self._workers = max(1, sum(self._client.nthreads().values()))
            self._counted = time.monotonic()
        return self._workers

    def prepare(self, function: Callable[..., Any], *args: Any) -> None:
        """Run a job on every worker, so that compiling is over before the clock starts."""
        jobs = [
            self._client.submit(function, *args, pure=False, workers=[w], allow_other_workers=True)
            for w in self._client.nthreads()
        ]
        try:
            self._client.gather(jobs)
        except ImportError as error:
            raise UlamError(f"a worker lacks a module that this game needs: {error}") from None

    def submit(self, function: Callable[..., Any], *args: Any) -> Any:
        return self._client.submit(function, *args, pure=False)

    def close(self) -> None:
        self._resources.close()
