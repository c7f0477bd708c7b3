"""A worker process that trades pickled messages with its parent, and ends when the parent does.

Unlike `multiprocessing`, it never imports the user's script. Unlike a pool of futures, it can
report progress and be told to stop.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

Send = Callable[[Any], None]
Main = Callable[[Iterator[Any], Send], None]  # Takes the messages that come, and a way to reply.


class Child:
    def __init__(self, main: Main) -> None:
        code = f"import {__name__} as c, {main.__module__} as m; c.run(m.{main.__name__})"
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", code],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            # Ctrl-C is the parent's to handle. Windows needs the second, and others the first.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._writer = ThreadPoolExecutor(1)  # A full pipe must not hold up the sender.

    def send(self, message: Any) -> None:
        """If the process has ended, the message is dropped."""
        with suppress(RuntimeError):
            self._writer.submit(_write, self.process.stdin, pickle.dumps(message))

    def replies(self) -> Iterator[Any]:
        with suppress(OSError), self.process:
            yield from _read(self.process.stdout)
        self._writer.shutdown(wait=False)


def run(main: Main) -> None:
    """In the child. What it prints goes to standard error."""
    replies, writing = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(2, 1)

    def messages() -> Iterator[Any]:
        yield from _read(sys.stdin.buffer)
        os._exit(0)  # Without waiting for a kernel or a compile.

    def reply(message: Any) -> None:
        with writing:
            _write(replies, pickle.dumps(message))

    main(messages(), reply)
    os._exit(0)


def _read(pipe: IO[bytes] | None) -> Iterator[Any]:
    with suppress(EOFError, pickle.UnpicklingError):
        while pipe:
            yield pickle.load(pipe)


def _write(pipe: IO[bytes] | None, data: bytes) -> None:
    assert pipe
    pipe.write(data)
    pipe.flush()
