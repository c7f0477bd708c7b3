"""Workers on a Dask cluster."""

import contextlib
import hashlib
import importlib
import logging
import pickle
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from pathlib import Path
from typing import Any

from ulam.errors import UlamError, clip, warn
from ulam.running.pools import WorkersLost, in_order

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 60
REJOIN_SECONDS = 20  # A run whose last worker has gone waits so long for another.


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
        self._shared: tuple[Any, Any] = None, None
        self._job = _job_for_the_same_code()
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
            log = logging.getLogger("distributed.client")  # A loss is told in our own words.
            self._resources.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
            self._resources.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", "Sending large graph")
            self._resources.callback(self._client.close, timeout=2)
            if not self._client.nthreads():
                warn("Waiting for a worker to join the scheduler.")
                self._client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
        except (OSError, ValueError) as error:
            self.close()
            raise UlamError(f"no Dask scheduler with workers at {clip(address)}: {error}") from None
        self._last_seen = time.monotonic()

    @property
    def workers(self) -> int:
        """Counted again now and then, as workers come and go."""
        if self._client.status != "running":
            raise WorkersLost("the scheduler is lost")
        if (now := time.monotonic()) > self._counted + 2:
            with self._reachable():
                threads = sum(self._client.nthreads(callback_timeout=CONNECT_SECONDS).values())
            self._workers, self._counted = max(1, threads), now
            if threads:
                self._last_seen = now
            elif now > self._last_seen + REJOIN_SECONDS:
                raise WorkersLost(f"the cluster has had no worker for {REJOIN_SECONDS} s")
        return self._workers

    def prepare(self, function: Callable[..., Any], *args: Any) -> None:
        """Run a job for each worker, so that compiling is over before the clock starts."""
        list(in_order(self, function, [args] * self.workers))

    def submit(self, function: Callable[..., Any], *args: Any) -> Future[Any]:
        import cloudpickle  # type: ignore[import-untyped]

        result: Future[Any] = Future()

        def fetch(finished: Any) -> None:
            try:
                with self._reachable():
                    refusal, value = finished.result()
                if refusal:
                    raise UlamError(refusal)
                result.set_result(value)
            except BaseException as error:
                result.set_exception(error)

        with self._reachable():
            if self._shared[0] is not args[0]:  # It may hold a whole file's deals, so it goes once.
                held = self._client.submit(
                    bytes, cloudpickle.dumps((function, args[0])), pure=False
                )
                self._shared = args[0], held
            rest = cloudpickle.dumps(args[1:])
            job = self._client.submit(self._job, self._shared[1], rest, pure=False)
        job.add_done_callback(fetch)
        return result

    @contextlib.contextmanager
    def _reachable(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise WorkersLost("one batch has outlived several workers") from None
        except (Exception, CancelledError) as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise WorkersLost("the scheduler is lost") from None
            raise

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._resources.close()


def _job_for_the_same_code() -> Callable[[bytes, bytes], tuple[str | None, Any]]:
    """It travels by value and names nothing of ulam's, so any release can run and refuse it."""

    def release() -> str:
        package: Any = importlib.import_module("ulam")
        if not hasattr(package, "_code_hash"):
            home = Path(package.__file__).parent
            kinds = ".py", ".toml", ".json", ".npy", ".npz"  # Weights and games count too.
            names = [f.relative_to(home).as_posix() for f in home.rglob("*") if f.suffix in kinds]
            code = [(home / name).read_bytes().replace(b"\r\n", b"\n") for name in sorted(names)]
            package._code_hash = hashlib.sha256(b"".join(code)).hexdigest()[:8]
        return f"{package.__version__} (code {package._code_hash})"

    ours = release()

    def job(shared: bytes, rest: bytes) -> tuple[str | None, Any]:
        try:
            if (theirs := release()) != ours:
                return f"a worker has another version of ulam: {theirs}, not {ours}", None
            with contextlib.redirect_stdout(sys.stderr):  # A local worker shares our output.
                function, first = pickle.loads(shared)
                return None, function(first, *pickle.loads(rest))
        except ImportError as error:
            return f"a worker lacks a module that this game needs: {error}", None

    return job
