"""Processes that rehearse, since one process compiles on one core only."""

import gc
import logging
import queue
import threading
import traceback
from collections import deque
from collections.abc import Iterable, Iterator

from ulam.engines.child import Child, Send
from ulam.errors import UlamError
from ulam.rules.schema import Rules
from ulam.running.pools import next_of

Job = tuple[Rules, str]  # With the name of a function of rehearsals.py.
MOST_HELPERS = 8  # Each takes some hundreds of megabytes.
# The longest first, so that all processes end at about the same time.
EVERY_REHEARSAL = """rollouts simple_players first_stage later_stages replays routes following
    lines odds""".split()


class Helpers:
    """They start at once, and end when the jobs do, when they are closed, or with this process."""

    def __init__(self, jobs: Iterable[Job], count: int) -> None:
        self._waiting = deque(jobs)
        self._total = len(self._waiting)
        self._done: queue.Queue[tuple[Job, str | None]] = queue.Queue()
        self._children = [Child(rehearse) for _ in range(min(count, self._total, MOST_HELPERS))]
        for child in self._children:
            threading.Thread(target=self._feed, args=(child,), daemon=True).start()

    def _feed(self, child: Child) -> None:
        replies = child.replies()
        while job := self._next_job():
            child.send(job)
            self._done.put((job, next(replies, "its process ended")))
        child.process.kill()
        deque(replies, maxlen=0)

    def _next_job(self) -> Job | None:
        try:
            return self._waiting.popleft()
        except IndexError:
            return None

    def results(self) -> Iterator[tuple[Job, str | None]]:
        """Each job as it ends, with what went wrong."""
        return (next_of(self._done) for _ in range(self._total))

    def close(self) -> None:
        self._waiting.clear()
        for child in self._children:
            child.process.kill()


def rehearse(jobs: Iterator[Job], reply: Send) -> None:
    """In a helper. It reads on while it works, to hear of its parent's end."""
    from ulam.questions.warm import rehearsals

    def work(rules: Rules, name: str) -> None:
        try:
            getattr(rehearsals, name)(rules)
        except UlamError:  # The game is past a limit of that work, which it thus never needs.
            pass
        except Exception:
            return reply(traceback.format_exc())
        reply(None)

    gc.set_threshold(100_000)  # Compiling makes much that lasts, and little to collect.
    logging.getLogger("ulam").setLevel(logging.ERROR)
    for job in jobs:
        threading.Thread(target=work, args=job, daemon=True).start()
